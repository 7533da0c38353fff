// From a request to a checked comparison. Whatever can be refused is refused here, before a build.

import { join, resolve } from 'node:path';
import { loadProject, type Project } from '../config/load.ts';
import { isHeldOut } from '../experiments/held-out.ts';
import type { Sides } from '../sites/sides.ts';
import { fingerprint } from '../sites/site.ts';
import { secretsInAddress } from '../system/address-secrets.ts';
import type { RunContext } from '../system/context.ts';
import { checked } from '../system/options.ts';
import { packageVersion } from '../system/paths.ts';
import { RUN_SETTINGS_VERSION, type RunSettings } from '../verdict/run-settings.ts';
import { planTiming, type TimingPlan } from '../verdict/timing-plan.ts';
import { readCredentials } from './access.ts';
import { readAccepted } from './checks/accepted-file.ts';
import { type CheckedOptions, type CompareOptions, compareOptionsSchema } from './options.ts';
import { checkOutFolder } from './runs/run-folder.ts';
import { type PlannedTest, planTests } from './tests.ts';

const QUICK_MAX_ROUNDS = 16;

/** A request that has been checked, with all that can be known before a side is built. */
export interface Comparison {
  options: CheckedOptions;
  project: Project;
  tests: PlannedTest[];
  timing: TimingPlan;
  /** Whether a test that gets the same answers from both sides may go without rounds. */
  skipsUnchanged?: boolean;
  shard?: RunSettings['shard'];
  /** Patterns of requests that are blocked on the baseline alone. */
  blockOnBaseline?: string[];
  out: string;
  /** On the clock of `performance.now()`. */
  deadline: number;
}

export const isTimed = ({ settings }: PlannedTest) => settings.categories.includes('perf');
export const isChecked = ({ settings }: PlannedTest) =>
  settings.categories.some((category) => category !== 'perf');

export async function planComparison(
  request: CompareOptions,
  { cwd }: RunContext,
): Promise<Comparison> {
  const options = checked(compareOptionsSchema, request, 'compare');
  const deadline = performance.now() + (options.maxTimeMs ?? Infinity);
  const project = await loadProject(cwd, options.config);
  const { config } = project;
  config.ignoreHttpsErrors ||= options.ignoreHttpsErrors ?? false;
  if (options.quick) config.maxRounds = Math.min(config.maxRounds, QUICK_MAX_ROUNDS);

  const tests = await planTests(project, options, cwd);
  const heldOut = await isHeldOut(project);
  for (const { settings, scenario } of tests) {
    if (heldOut(scenario.journey.path)) settings.heldOut = true;
  }
  const timed = tests.filter(isTimed).map(({ settings }) => settings);
  const timing = planTiming(config, timed, { rounds: options.rounds, focus: options.metric });
  const out = options.out ? resolve(cwd, options.out) : join(project.root, 'compare-results');
  await checkOutFolder(out);
  // A mistake in these should not wait for a build.
  await Promise.all([readCredentials(project), readAccepted(project.root)]);
  const skipsUnchanged = !options.rounds && !options.sampleAll;
  return {
    options,
    project,
    timing,
    skipsUnchanged,
    out,
    deadline,
    ...shareOf(tests, options.shard),
  };
}

/** Deals the tests out by id, so that a share does not depend on the order of pages or files. */
function shareOf(all: PlannedTest[], shard: CheckedOptions['shard']) {
  if (!shard) return { tests: all };
  const allTestIds = all.map(({ settings }) => settings.id);
  // Shards that were given other throttling or categories must not merge.
  const planned = all.map(({ settings }) => settings).sort((a, b) => (a.id < b.id ? -1 : 1));
  const own = new Set(
    allTestIds.toSorted().filter((_, at) => at % shard.count === shard.index - 1),
  );
  return {
    tests: all.filter(({ settings }) => own.has(settings.id)),
    shard: { ...shard, allTestIds, fingerprint: fingerprint(planned) },
  };
}

/** What is stored of a comparison, once its sides are up. */
export function settingsOf(
  { options, project: { config }, tests, timing, shard }: Comparison,
  { baseline, candidate, warnings }: Sides,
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
      warnings,
    },
    strict: options.strict ?? false,
    signedIn:
      Boolean(config.signIn ?? config.storageState ?? config.basicAuth) ||
      Object.keys(config.headers).length > 0 ||
      [baseline, candidate].some(({ url }) => secretsInAddress(url).some(Boolean)),
    shard,
    tests: tests.map(({ settings }) => settings),
    timing,
  };
}
