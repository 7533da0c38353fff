// The main job, from a request to a stored report.
import { join, resolve } from 'node:path';
import { requireBrowser } from '../browser/find.ts';
import { launchBrowser } from '../browser/launch.ts';
import { loadProject, type Project } from '../config/load.ts';
import { appendSample } from '../sampling/sample-file.ts';
import { openSides, type Sides } from '../sites/sides.ts';
import { withCleanup } from '../system/cleanup.ts';
import { type RunContext, runContext } from '../system/context.ts';
import { toProblem } from '../system/errors.ts';
import { writeJson } from '../system/files.ts';
import { withMachineToItself } from '../system/locks.ts';
import { packageVersion } from '../system/paths.ts';
import type { Report } from '../verdict/report-schema.ts';
import { planWarnings, type RunEnding } from '../verdict/run.ts';
import { RUN_SETTINGS_VERSION, type RunSettings } from '../verdict/run-settings.ts';
import { planTiming, type TimingPlan } from '../verdict/timing-plan.ts';
import { runChecks } from './checks.ts';
import { recordFilmstrips } from './filmstrips.ts';
import { writeHtmlReport } from './html-report.ts';
import { type CheckedOptions, type CompareOptions, checkOptions } from './options.ts';
import { checkOutFolder, newRunFolder, pruneOldRuns, publishRun, RUN_FILES } from './run-folder.ts';
import { inBrowser, openSession, type Session } from './session.ts';
import { judgeStoredRun } from './stored-run.ts';
import { type PlannedTest, planTests } from './tests.ts';
import { timeTests } from './timing.ts';

const QUICK_MAX_ROUNDS = 16;

/** A request that has been checked, with all that can be known before a side is built. */
export interface Comparison {
  options: CheckedOptions;
  project: Project;
  tests: PlannedTest[];
  timing: TimingPlan;
  out: string;
  /** On the clock of `performance.now()`. */
  deadline: number;
}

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

export async function planComparison(
  request: CompareOptions,
  { cwd }: RunContext,
): Promise<Comparison> {
  const options = checkOptions(request);
  const deadline = performance.now() + (options.maxTimeMs ?? Infinity);
  const project = await loadProject(cwd, options.config);
  const { config } = project;
  config.ignoreHttpsErrors ||= options.ignoreHttpsErrors ?? false;
  if (options.quick) config.maxRounds = Math.min(config.maxRounds, QUICK_MAX_ROUNDS);

  const tests = await planTests(project, options, cwd);
  const timed = tests.filter(isTimed).map(({ settings }) => settings);
  const timing = planTiming(config, timed, { rounds: options.rounds, focus: options.metric });
  const out = options.out ? resolve(cwd, options.out) : join(project.root, 'compare-results');
  await checkOutFolder(out);
  return { options, project, tests, timing, out, deadline };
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
  const { dir, ending } = await withCleanup(async (defer) => {
    const sides = await engine.openSides(options, project, context);
    defer(sides.close);
    const { browser, close } = await engine.launchBrowser([
      sides.baseline.trustedKey,
      sides.candidate.trustedKey,
    ]);
    defer(close);
    return withMachineToItself(context, async () => {
      const dir = await newRunFolder(out);
      await writeJson(
        join(dir, RUN_FILES.settings),
        settingsOf(comparison, sides, browser.version()),
      );
      const start = (limited: RunContext) => openSession({ browser, project, sides, dir }, limited);
      return { dir, ending: await collect(comparison, start, context) };
    });
  });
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

const isTimed = ({ settings }: PlannedTest) => settings.categories.includes('perf');

/** Runs the stages. However they end, what they have stored so far gets a report. */
async function collect(
  { tests, timing, deadline }: Comparison,
  start: (context: RunContext) => Promise<Session>,
  context: RunContext,
): Promise<RunEnding> {
  const timeUp = new AbortController();
  const timer =
    deadline < Infinity
      ? setTimeout(() => timeUp.abort(), deadline - performance.now())
      : undefined;
  try {
    const session = await start({
      ...context,
      signal: AbortSignal.any([context.signal, timeUp.signal]),
    });
    await runChecks(session, tests);
    const timed = tests.filter(isTimed);
    await timeTests(
      timed.map((test) => inBrowser(session, test)),
      {
        plan: timing,
        deadline,
        onSample: (sample) => appendSample(join(session.dir, RUN_FILES.samples), sample),
      },
      session,
    );
    await recordFilmstrips(session, timed);
    return { interrupted: false };
  } catch (error) {
    if (context.signal.aborted || timeUp.signal.aborted)
      return { interrupted: context.signal.aborted };
    return { interrupted: false, error: toProblem(error) };
  } finally {
    clearTimeout(timer);
  }
}

function settingsOf(
  { options, tests, timing }: Comparison,
  { baseline, candidate }: Sides,
  browserVersion: string,
): RunSettings {
  const revisionOf = ({ commit, tree }: Sides['baseline']) => ({ commit, tree });
  return {
    version: RUN_SETTINGS_VERSION,
    meta: {
      baseline: baseline.label,
      candidate: candidate.label,
      revisions: { baseline: revisionOf(baseline), candidate: revisionOf(candidate) },
      startedAt: new Date().toISOString(),
      harnessVersion: packageVersion(),
      browserVersion,
    },
    strict: options.strict ?? false,
    tests: tests.map(({ settings }) => settings),
    timing,
  };
}
