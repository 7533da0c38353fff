// `selftest`: the battery on one commit against itself. It is not a trial, and is not counted.

import { newRunFolder, pruneOldRuns, publishRun } from '../compare/runs/run-folder.ts';
import { loadProject } from '../config/load.ts';
import type { RunContext } from '../system/context.ts';
import { stateDir } from '../system/paths.ts';
import { gradeBattery, SELFTEST_BAR, selftestFaults } from '../verdict/gates/grade.ts';
import type { SelftestResult } from '../verdict/gates/grade-schema.ts';
import { checkRounds, reportOn, takeBattery, targetNames } from './battery/battery.ts';
import { batteryTests, scenariosBySide } from './battery/conditions.ts';
import { type OpenRig, openRig } from './battery/rig.ts';
import { readEvidence } from './battery/stored-battery.ts';
import { candidateNamed } from './candidate.ts';
import { objectiveNamed } from './record/rules.ts';
import type { ProjectOptions } from './scaffold.ts';

export interface SelftestOptions extends ProjectOptions {
  /** A git ref, or `.` for the working tree. The default is `HEAD`. */
  ref?: string;
  profile?: string;
  rounds?: number;
}

export async function selftest(
  options: SelftestOptions,
  context: RunContext,
  rig: OpenRig = openRig,
): Promise<SelftestResult> {
  const { ref = 'HEAD', profile = 'lcp' } = options;
  const project = await loadProject(context.cwd, options.config);
  const { config } = project;
  const objective = objectiveNamed(profile, config);
  await candidateNamed(ref, project, context.cwd);
  const { measured } = await scenariosBySide(project);
  const targets = targetNames(measured, objective, config);
  const tests = batteryTests(measured, targets, config);
  const rounds = checkRounds(options.rounds, tests, SELFTEST_BAR, config);

  const out = stateDir('selftests');
  const battery = {
    project,
    sides: { baseline: ref, candidate: ref },
    tests,
    rounds,
    declared: [],
  };
  const begin = async () => ({ dir: await newRunFolder(out) });
  const { dir } = await takeBattery(battery, begin, context, rig);
  const evidence = await readEvidence(dir, await reportOn(dir));
  await publishRun(out, dir);
  await pruneOldRuns(out);
  const grade = gradeBattery(evidence, { kind: 'run', objective, bar: SELFTEST_BAR });
  const faults = selftestFaults(grade);
  const { effect, pages } = grade;
  const gates = grade.gates.filter(({ group }) => group !== 'objective');
  return {
    schemaVersion: 1,
    ok: faults.length === 0,
    faults,
    objective,
    effect,
    pages,
    gates,
    dir,
  };
}
