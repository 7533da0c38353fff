// The verdict on a whole run. It is decided here, once; everything else only shows it.
import type { z } from 'zod';
import { lastLook } from '../stats/looks.ts';
import { fewestRoundsFor } from '../stats/signed-rank.ts';
import { type ChipTag, FAILING_CHIPS, hasChip } from './chips.ts';
import { EXIT } from './exit-codes.ts';
import type { problemSchema } from './outcome.ts';
import { REPORT_VERSION, type Report } from './report-schema.ts';
import type { RunSettings } from './run-settings.ts';
import type { JudgedTest } from './test.ts';

type Problem = z.infer<typeof problemSchema>;

/** A run's `ending.json`. A run that has none was killed. */
export interface RunEnding {
  interrupted: boolean;
  /** Whether `--max-time` ended it with work left. */
  outOfTime?: boolean;
  /** What stopped the run, if anything did. */
  error?: Problem;
  /** Why the smoke command failed, if it did. */
  smokeFailure?: Problem;
}

const OUT_OF_TIME: Problem = {
  code: 'OUT_OF_TIME',
  message: 'Time ran out before every test was settled.',
  nextStep: 'Allow more with --max-time, or choose fewer tests.',
};

export function judgeRun(
  settings: RunSettings,
  judged: readonly JudgedTest[],
  ending: RunEnding,
  runDir: string,
): Report {
  const tests = judged.map(({ result }) => result);
  // Whether anything was compared is a question for the whole run, not for one shard of it.
  const hasEvidence = settings.shard !== undefined || isAnyCompared(judged);
  const errors = ending.error ? [ending.error] : lostBaselines(judged);
  if (!hasEvidence && !ending.interrupted && errors.length === 0)
    errors.push(nothingCompared(judged));
  const failures = Object.entries(FAILING_CHIPS).flatMap(([tag, [one, several]]) => {
    const count = tests.filter((test) => hasChip(test, tag as ChipTag)).length;
    return count > 0 ? [`${count} ${count === 1 ? one : several}`] : [];
  });
  if (ending.smokeFailure) failures.push('1 smoke command');

  const isUndecided = tests.some((test) => hasChip(test, 'inconclusive'));
  const conclude = (): Omit<Report['summary'], 'failures'> => {
    if (ending.interrupted) return { status: 'interrupted', exitCode: EXIT.interrupted };
    if (failures.length > 0 && hasEvidence) return { status: 'failed', exitCode: EXIT.failed };
    if (errors.length > 0) return { status: 'not-measured', exitCode: EXIT.cannotMeasure };
    if (!isUndecided) return { status: 'passed', exitCode: EXIT.ok };
    return { status: 'undecided', exitCode: settings.strict ? EXIT.undecided : EXIT.ok };
  };
  return {
    schemaVersion: REPORT_VERSION,
    meta: {
      ...settings.meta,
      runDir,
      errors: [...errors, ...(ending.smokeFailure ? [ending.smokeFailure] : [])],
      warnings: [
        ...(settings.meta.warnings ?? []),
        ...planWarnings(settings),
        ...(settings.shard ? [oneShard(settings.shard)] : []),
        ...(ending.outOfTime ? [OUT_OF_TIME] : []),
      ],
    },
    summary: { ...conclude(), failures },
    tests,
  };
}

const oneShard = ({ index, count }: NonNullable<RunSettings['shard']>): Problem => ({
  code: 'ONE_SHARD',
  message: `This is shard ${index} of ${count}, and no verdict on the whole run.`,
  nextStep: 'Join all shards with `cwv-harness merge`.',
});

const isAnyCompared = (judged: readonly JudgedTest[]) =>
  judged.some(({ stages }) => stages.some(({ isCompared }) => isCompared));

function lostBaselines(judged: readonly JudgedTest[]): Problem[] {
  return judged.flatMap(({ result, stages }) => {
    const error = stages.find(({ isLost }) => isLost)?.outcome.error;
    if (!error) return [];
    const message = `The baseline stopped working on ${result.name}. ${error.message}`;
    return [{ code: error.code, message, nextStep: error.nextStep }];
  });
}

function nothingCompared(judged: readonly JudgedTest[]): Problem {
  const outcomes = judged.flatMap(({ result }) => result.outcomes);
  const error = outcomes.find(({ error }) => error)?.error;
  const cause = error?.message ?? outcomes.find(({ summary }) => summary.reason)?.summary.reason;
  const isNew = judged.some(({ result }) => hasChip(result, 'new'));
  return {
    code: 'NOTHING_COMPARED',
    message: `No test could be compared. ${cause ?? ''}`.trim(),
    nextStep:
      error?.nextStep ??
      (isNew ? 'Add a page that works on both sides.' : 'Allow more time with --max-time.'),
  };
}

export function planWarnings({ timing, tests }: Pick<RunSettings, 'timing' | 'tests'>): Problem[] {
  const { rounds, differenceAlpha } = lastLook(timing.looks);
  const needed = fewestRoundsFor(differenceAlpha);
  if (rounds >= needed || !tests.some(({ categories }) => categories.includes('perf'))) return [];
  return [
    {
      code: 'TOO_FEW_ROUNDS',
      message: `With ${rounds} of the ${needed} rounds needed, this run can never call a change better or worse.`,
      nextStep: `Use --rounds ${needed} or more, or leave it out to stop when the answer is clear.`,
    },
  ];
}
