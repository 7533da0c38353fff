// The battery: the one engine's comparison, with fixed rounds, under each condition; then the probes.

import { randomInt } from 'node:crypto';
import { existsSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { writeReports } from '../../compare/compare.ts';
import { settingsOf } from '../../compare/plan.ts';
import { RUN_FILES } from '../../compare/runs/run-folder.ts';
import { judgeStoredRun } from '../../compare/runs/stored-run.ts';
import { timeTests } from '../../compare/timing.ts';
import type { Project } from '../../config/load.ts';
import type { Config } from '../../config/schema.ts';
import { appendSample } from '../../sampling/sample-file.ts';
import type { Scenario } from '../../scenarios/load.ts';
import { maskAddresses } from '../../system/address-secrets.ts';
import { withCleanup } from '../../system/cleanup.ts';
import type { RunContext } from '../../system/context.ts';
import { toProblem, usageError } from '../../system/errors.ts';
import { writeJson } from '../../system/files.ts';
import { withMachineToItself } from '../../system/locks.ts';
import { amount, BATTERY_VERSION, type BatteryPlan } from '../../verdict/gates/evidence.ts';
import { roundsFor } from '../../verdict/gates/grade.ts';
import type { Objective } from '../../verdict/gates/grade-schema.ts';
import type { Report } from '../../verdict/report-schema.ts';
import type { RunEnding } from '../../verdict/run.ts';
import { labelOf } from '../../verdict/site-metrics.ts';
import { planTiming, type TimingPlan } from '../../verdict/timing-plan.ts';
import type { BatteryTest } from './conditions.ts';
import { type Instruments, loadsAtOnce, type OpenRig, type Rig } from './rig.ts';
import { BATTERY_FILES } from './stored-battery.ts';

export interface Battery {
  project: Project;
  sides: { baseline: string; candidate: string };
  tests: BatteryTest[];
  rounds: number;
  declared: BatteryPlan['declared'];
  keepLhr?: boolean;
}

const timingOf = (tests: BatteryTest[], config: Config, rounds: number) =>
  planTiming(
    config,
    tests.map(({ settings }) => settings),
    { rounds },
  );

/** The rounds to take: those `wanted`, unless they could not clear the bar or show a regression. */
export function checkRounds(
  wanted: number | undefined,
  tests: BatteryTest[],
  bar: number,
  config: Config,
): number {
  const { fewest, advised } = roundsFor(bar, timingOf(tests, config, 1));
  if (wanted === undefined || wanted >= fewest) return wanted ?? advised;
  throw usageError(
    'TOO_FEW_ROUNDS',
    `With ${wanted} rounds, a trial could not both clear today's bar of ${amount(bar)} and show a regression. That takes ${fewest}.`,
    `Register it with --rounds ${advised}, or leave that out. An experiment that has had no trial can be edited.`,
  );
}

/** The names of the `scenarios` that give the objective's metric. There must be one. */
export function targetNames(scenarios: Scenario[], { metric }: Objective, config: Config) {
  const hasInp = ({ journey }: Scenario) => journey.steps && config.runner.sampler === 'browser';
  const able = metric === 'inp' ? scenarios.filter(hasInp) : scenarios;
  if (able.length > 0 || scenarios.length === 0) return able.map(({ name }) => maskAddresses(name));
  throw usageError(
    'METRIC_NOT_MEASURED',
    `${labelOf(metric)} needs a scenario with steps on these pages, and the browser sampler.`,
    'Write one in ab-tests/, or use the profile `responsiveness`, which judges TBT.',
  );
}

/**
 * Builds the sides, calls `begin` for a folder (a trial is ledgered there), and samples into it.
 * A battery that is interrupted or cannot go on leaves its samples and reports, and rejects.
 */
export async function takeBattery<Begun extends { dir: string }>(
  battery: Battery,
  begin: (rig: Rig) => Promise<Begun>,
  context: RunContext,
  openRig: OpenRig,
): Promise<Begun> {
  const timing = timingOf(battery.tests, battery.project.config, battery.rounds);
  return withCleanup(async (defer) => {
    const rig = await openRig(battery, context);
    defer(rig.close);
    return withMachineToItself(context, async () => {
      const begun = await begin(rig);
      const { dir } = begun;
      const end = (ending: RunEnding) => writeJson(join(dir, RUN_FILES.ending), ending);
      await writePlans(dir, battery, timing, rig);
      try {
        const instruments = await rig.start(dir);
        await sample(battery, timing, instruments, dir, context);
        await probe(battery, instruments, dir, context);
        await end({ interrupted: false, smokeFailure: await rig.smoke() });
        return begun;
      } catch (error) {
        const interrupted = context.signal.aborted;
        await end({ interrupted, error: interrupted ? undefined : toProblem(error) });
        await reportOn(dir);
        throw error;
      }
    });
  });
}

/** Writes `report.json` and `report.html`, unless they are there. */
export function reportOn(dir: string): Promise<Report> {
  const isWritten = [RUN_FILES.report, RUN_FILES.html].every((name) => existsSync(join(dir, name)));
  return isWritten ? judgeStoredRun(dir) : writeReports(dir);
}

async function writePlans(dir: string, battery: Battery, timing: TimingPlan, rig: Rig) {
  const { project, tests, rounds, declared } = battery;
  const comparison = { options: {}, project, tests, timing, out: dir, deadline: Infinity };
  const settings = settingsOf(comparison, rig.sides, rig.browserVersion);
  const plan: BatteryPlan = {
    version: BATTERY_VERSION,
    rounds,
    seed: randomInt(2 ** 31),
    limits: project.config.experiments.gates,
    declared,
    hasSmoke: project.config.smoke !== undefined,
    tests: tests.map(({ settings: { id, name, path }, arm, isTarget }) => ({
      id,
      page: name,
      path,
      arm,
      isTarget,
    })),
  };
  await writeJson(join(dir, RUN_FILES.settings), settings);
  await writeJson(join(dir, BATTERY_FILES.plan), plan);
  await writeFile(join(dir, RUN_FILES.samples), '', { flag: 'a' });
}

/** The conditions in as many lanes as may run at once. */
export function lanesOf(tests: BatteryTest[], { runner }: Config, cores: number): BatteryTest[][] {
  const arms = [...new Set(tests.map(({ arm }) => arm))];
  const room = runner.parallelArms ? Math.floor(cores / loadsAtOnce(runner, cores)) : 1;
  const count = Math.min(room, arms.length);
  return Array.from({ length: count }, (_, lane) =>
    tests.filter(({ arm }) => arms.indexOf(arm) % count === lane),
  );
}

async function sample(
  { tests, project }: Battery,
  plan: TimingPlan,
  instruments: Instruments,
  dir: string,
  context: RunContext,
): Promise<void> {
  const failed = new AbortController();
  const signal = AbortSignal.any([context.signal, failed.signal]);
  const file = join(dir, RUN_FILES.samples);
  const lanes = lanesOf(tests, project.config, availableParallelism()).map((lane) =>
    timeTests(
      lane.map(instruments.timed),
      { plan, onSample: (each) => appendSample(file, each) },
      { ...context, signal },
    ).catch((error) => failed.abort(error)),
  );
  await Promise.all(lanes);
  signal.throwIfAborted();
}

async function probe({ tests }: Battery, { probe }: Instruments, dir: string, context: RunContext) {
  const probes = new Map();
  for (const test of tests) {
    const { path } = test.settings;
    if (probes.has(path)) continue;
    context.onProgress({ kind: 'status', message: `${path}: checking content and late work` });
    probes.set(path, await probe(test));
  }
  await writeFile(
    join(dir, BATTERY_FILES.probes),
    `${JSON.stringify(Object.fromEntries(probes))}\n`,
  );
}
