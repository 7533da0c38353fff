import type { Project } from '../config/load.ts';
import { withCleanup } from '../system/cleanup.ts';
import type { RunContext } from '../system/context.ts';
import { HarnessError, type Problem, toProblem } from '../system/errors.ts';
import { clearLog, logFileOf, runStep } from './building/steps.ts';
import { runningKept, servingKey, tryToUseKept } from './serving/kept.ts';
import { placeForCommand } from './serving/serve.ts';
import type { Sides } from './sides.ts';

export interface SmokeOutcome {
  passed: boolean;
  logFile: string;
  /** When it did not pass: the cause and the end of the log, with secrets masked. */
  problem?: Problem;
}

/**
 * Runs `smoke.command` in the candidate's copy. Call it after `sides.close()`.
 * Null when there is no such command, or the candidate was not built here.
 */
export async function runSmoke(
  { candidatePlan: plan }: Pick<Sides, 'candidatePlan'>,
  { config: { smoke } }: Project,
  context: RunContext,
): Promise<SmokeOutcome | null> {
  if (!smoke || !plan) return null;
  return withCleanup(async (defer) => {
    const { repository } = plan.snapshot;
    const running = runningKept(repository, plan.role);
    const isKept = running?.key === servingKey(plan) && tryToUseKept(repository, plan.role, defer);
    const place = await placeForCommand(plan, isKept ? running : null, defer, context);
    const logFile = logFileOf(place.slot, 'smoke');
    context.onProgress({ kind: 'note', message: 'Running the smoke command.' });
    clearLog(place.slot, 'smoke');
    try {
      await runStep('smoke', smoke.command, place, context.signal);
      return { passed: true, logFile };
    } catch (error) {
      if (!(error instanceof HarnessError)) throw error;
      return { passed: false, logFile, problem: toProblem(error) };
    }
  });
}
