// The main job, from a request to a stored report.
import { join } from 'node:path';
import { requireBrowser } from '../browser/find.ts';
import { launchBrowser } from '../browser/launch.ts';
import { openSides } from '../sites/sides.ts';
import { runSmoke } from '../sites/smoke.ts';
import { withCleanup } from '../system/cleanup.ts';
import { type RunContext, runContext } from '../system/context.ts';
import { writeJson } from '../system/files.ts';
import { withMachineToItself } from '../system/locks.ts';
import type { Report } from '../verdict/report-schema.ts';
import { planWarnings } from '../verdict/run.ts';
import type { CompareOptions } from './options.ts';
import { type Comparison, planComparison } from './plan.ts';
import { writeHtmlReport } from './runs/html-report.ts';
import { newRunFolder, pruneOldRuns, publishRun, RUN_FILES } from './runs/run-folder.ts';
import { judgeStoredRun } from './runs/stored-run.ts';
import { endingAfter, runStages } from './stages.ts';

/** How a run gets its browser and its sides. A caller that keeps them warm passes its own. */
export interface Engine {
  launchBrowser: typeof launchBrowser;
  openSides: typeof openSides;
}

/**
 * Compares two versions of a site. A run that fails its checks, or is aborted once sampling has
 * begun, still resolves: see `summary`. One that cannot begin rejects with a `HarnessError`.
 */
export async function compare(
  options: CompareOptions = {},
  given: Partial<RunContext> = {},
): Promise<Report> {
  const context = runContext(given);
  return runComparison(await planComparison(options, context), context);
}

export async function runComparison(
  comparison: Comparison,
  context: RunContext,
  engine: Engine = { launchBrowser, openSides },
): Promise<Report> {
  const { options, project, tests, timing, out } = comparison;
  requireBrowser();
  for (const { message, nextStep } of planWarnings({
    timing,
    tests: tests.map((t) => t.settings),
  })) {
    context.onProgress({ kind: 'note', message: `${message} ${nextStep}` });
  }
  const { dir, ending, sides } = await withCleanup(async (defer) => {
    const sides = await engine.openSides(options, project, context);
    defer(sides.close);
    const { browser, close } = await engine.launchBrowser([
      sides.baseline.trustedKey,
      sides.candidate.trustedKey,
    ]);
    defer(close);
    return withMachineToItself(context, async () => {
      const dir = await newRunFolder(out);
      return { dir, sides, ending: await runStages(comparison, { browser, sides, dir }, context) };
    });
  });
  if (!ending.interrupted && !ending.error) {
    await runSmoke(sides, project, context).then(
      (smoke) => Object.assign(ending, { smokeFailure: smoke?.problem }),
      (error) => Object.assign(ending, endingAfter(error, context)),
    );
  }
  await writeJson(join(dir, RUN_FILES.ending), ending);
  const report = await writeReports(dir);
  await publishRun(out, dir);
  if (!options.keepOldResults) await pruneOldRuns(out);
  return report;
}

/** Judges a stored run, and writes its reports beside its samples. */
export async function writeReports(dir: string): Promise<Report> {
  const report = await judgeStoredRun(dir);
  await writeJson(join(dir, RUN_FILES.report), report);
  await writeHtmlReport(dir, report);
  return report;
}
