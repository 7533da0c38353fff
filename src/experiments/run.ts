// `run` and `regrade`: the confirmation tier.
import type { RunContext } from '../system/context.ts';
import { usageError } from '../system/errors.ts';
import { barFor } from '../verdict/gates/grade.ts';
import type { TrialResult } from '../verdict/gates/grade-schema.ts';
import { checkRounds } from './battery/battery.ts';
import { batteryTests, scenariosBySide } from './battery/conditions.ts';
import { type OpenRig, openRig } from './battery/rig.ts';
import { changedFiles } from './battery/stored-battery.ts';
import { candidateNamed } from './candidate.ts';
import { dirOf } from './record/registration.ts';
import { objectiveNamed } from './record/rules.ts';
import {
  beginTrial,
  type ExperimentOptions,
  gradeTrial,
  measureTrial,
  openExperiment,
  refuseOtherProtocol,
} from './trial.ts';

export interface RunOptions extends ExperimentOptions {
  /** A git ref. The default is `.`, the working tree. */
  candidate?: string;
  /** Keep Lighthouse's own reports. */
  keepLhr?: boolean;
}

export async function runExperiment(
  options: RunOptions,
  context: RunContext,
  rig: OpenRig = openRig,
): Promise<TrialResult> {
  const { candidate = '.', keepLhr } = options;
  const opened = await openExperiment(options, context.cwd);
  const { project, experiment, trials } = opened;
  const { config } = project;
  const { baselineCommit, objective, targetPages, declaredChanges } = experiment.registration;
  const { measured } = await scenariosBySide(project);
  await refuseOtherProtocol(opened, measured);
  const tests = batteryTests(measured, targetPages, config);
  const bar = barFor(config.alpha, trials.length + 1);
  const rounds = checkRounds(experiment.registration.rounds, tests, bar, config);

  const note = (message: string) => context.onProgress({ kind: 'note', message });
  const sourceOf = async (name: string) =>
    (await candidateNamed(name, project, context.cwd)).source;
  if ((await sourceOf(candidate)) === (await sourceOf(baselineCommit))) {
    note('The candidate has the same files as the baseline, so this trial can find no gain.');
  }
  if (keepLhr && config.runner.sampler !== 'lighthouse') {
    note('There are no Lighthouse reports to keep: `runner.sampler` is not "lighthouse".');
  }
  const sides = { baseline: baselineCommit, candidate };
  const battery = { project, sides, tests, rounds, declared: declaredChanges, keepLhr };
  return measureTrial(opened, { battery, claim: { kind: 'run', objective } }, context, rig);
}

export interface RegradeOptions extends ExperimentOptions {
  /** The default is the profile that the samples were taken for. */
  profile?: string;
  /** Such as `raw-rerun-1`. The default is the latest run that ended. */
  raw?: string;
}

/** Another profile is another chance to win by luck, so it is counted, once for each run. */
export async function regrade(options: RegradeOptions, { cwd }: RunContext): Promise<TrialResult> {
  const opened = await openExperiment(options, cwd);
  const { project, experiment, trials } = opened;
  const sampled = trials.filter((trial) => trial.experiment === experiment.name && trial.files);
  const run = sampled.findLast(({ kind, folder }) =>
    options.raw ? folder === options.raw : kind === 'run',
  );
  if (!run?.files) {
    throw usageError(
      'NO_SAMPLES',
      `${experiment.name} has no ${options.raw ? `"${options.raw}"` : 'run'} whose sampling ended.`,
      sampled.length > 0
        ? `Give --raw one of ${sampled.map(({ folder }) => folder).join(', ')}.`
        : `Run \`cwv-harness run --experiment ${experiment.name}\`. A run that was cut short is never graded.`,
    );
  }
  const changed = changedFiles(dirOf(project, run), run.files);
  if (changed.length > 0) {
    const message = `In ${dirOf(project, run)}, ${changed.join(' and ')} changed after sampling.`;
    throw usageError('RAW_CHANGED', message, 'Restore the files from git, or run again.');
  }

  const objective = options.profile
    ? objectiveNamed(options.profile, project.config)
    : run.objective;
  const earlier = trials
    .filter(({ id, of, kind }) => id === run.id || (kind === 'regrade' && of === run.id))
    .find((trial) => trial.objective.profile === objective.profile);
  if (earlier) return gradeTrial(project, earlier);
  if (run.kind === 'verdict') {
    const message = `Held-out pages answer only the question they were asked: ${run.objective.profile}.`;
    throw usageError('HELD_OUT_PAGE', message, 'Leave out --profile.');
  }
  const { id, folder, candidate, browserVersion } = run;
  const entry = { kind: 'regrade', objective, of: id, folder, candidate, browserVersion } as const;
  return gradeTrial(project, await beginTrial(opened, entry));
}
