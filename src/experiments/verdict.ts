// `verdict`: a promoted change meets pages that it was not tuned to, or real users.
import { z } from 'zod';
import { readFieldRecord } from '../field/record.ts';
import type { RunContext } from '../system/context.ts';
import { cannotMeasure, usageError } from '../system/errors.ts';
import { amount } from '../verdict/gates/evidence.ts';
import { chooseSeries, fieldObjective, gradeField } from '../verdict/gates/field-verdict.ts';
import { barFor, clearsBar } from '../verdict/gates/grade.ts';
import type { TrialResult } from '../verdict/gates/grade-schema.ts';
import { checkRounds, targetNames } from './battery/battery.ts';
import { batteryTests, mainViewport, scenariosBySide } from './battery/conditions.ts';
import { type OpenRig, openRig } from './battery/rig.ts';
import { type Candidate, candidateNamed } from './candidate.ts';
import { pageFinder } from './page-identity.ts';
import type { Trial } from './record/trial-ledger.ts';
import type { RunOptions } from './run.ts';
import {
  beginTrial,
  measureTrial,
  type Opened,
  openExperiment,
  recordGrade,
  refuseOtherProtocol,
} from './trial.ts';

export interface VerdictOptions extends RunOptions {
  iAcceptTheCost?: boolean;
  /** `YYYY-MM-DD`. With it, the field record is compared, and no page is loaded. */
  shipDate?: string;
}

export async function giveVerdict(
  options: VerdictOptions,
  context: RunContext,
  rig: OpenRig = openRig,
): Promise<TrialResult> {
  const { candidate: name = '.', shipDate, keepLhr } = options;
  if (!options.iAcceptTheCost) {
    throw usageError(
      'COST_NOT_ACCEPTED',
      'A verdict is counted, which tightens the bar for every trial, and each one shows more of the held-out pages.',
      'If this change is about to ship, or has shipped, add --i-accept-the-cost.',
    );
  }
  if (shipDate !== undefined && !z.iso.date().safeParse(shipDate).success) {
    throw usageError('BAD_OPTION', `"${shipDate}" is not a date.`, 'Write it as YYYY-MM-DD.');
  }
  const opened = await openExperiment(options, context.cwd);
  const { project, experiment, trials } = opened;
  const candidate = await candidateNamed(name, project, context.cwd);
  const promoted = promotedTrial(opened, candidate);
  if (shipDate) return fromField(opened, promoted, candidate, shipDate);

  const { config } = project;
  const { measured, heldOut } = await scenariosBySide(project);
  await refuseOtherProtocol(opened, measured);
  if (heldOut.length === 0) {
    const nextStep =
      'Once the change has shipped, ask the field record with --ship-date YYYY-MM-DD.';
    throw usageError('NOTHING_HELD_OUT', 'No page is held out.', nextStep);
  }
  const { objective, id } = promoted;
  const targets = targetNames(heldOut, objective, config);
  const tests = batteryTests(heldOut, targets, config);
  const { baselineCommit, declaredChanges, rounds } = experiment.registration;
  const advised = checkRounds(undefined, tests, barFor(config.alpha, trials.length + 1), config);
  const battery = {
    project,
    tests,
    keepLhr,
    sides: { baseline: baselineCommit, candidate: name },
    rounds: Math.max(rounds, advised),
    declared: declaredChanges,
  };
  const claim = { kind: 'verdict', objective, of: id } as const;
  // The working tree may have been edited since it was checked above.
  const check = (built: { candidate: Candidate }) => promotedTrial(opened, built.candidate);
  return measureTrial(opened, { battery, claim, check }, context, rig);
}

function promotedTrial({ project, experiment, trials }: Opened, { source }: Candidate): Trial {
  const promoted = trials.filter(
    (trial) => trial.experiment === experiment.name && trial.grades[0]?.outcome === 'PROMOTE',
  );
  const runAgain = `\`cwv-harness run --experiment ${experiment.name}\``;
  const latest = promoted.at(-1);
  if (!latest) {
    const message = `No trial of ${experiment.name} was promoted.`;
    throw usageError('NOT_PROMOTED', message, `A verdict follows a PROMOTE from ${runAgain}.`);
  }
  const same = promoted.filter(({ candidate }) => candidate.source === source);
  if (same.length === 0) {
    throw usageError(
      'NOT_THE_PROMOTED_TREE',
      `These are not the files that trial ${latest.number} promoted. \`git diff ${latest.candidate.tree}\` shows what differs; harness/ may.`,
      `Go back to them, or name a commit that has them with --candidate. To promote these, use ${runAgain}.`,
    );
  }
  const bar = barFor(project.config.alpha, trials.length);
  const standing = same.findLast(({ grades }) => clearsBar(grades[0]?.effect, bar));
  if (standing) return standing;
  throw usageError(
    'BELOW_TODAYS_BAR',
    `${experiment.name} was promoted with p = ${amount(same.at(-1)?.grades[0]?.effect?.pValue ?? 1)}, which no longer clears today's bar of ${amount(bar)}.`,
    'Register it again, which takes more rounds, and run that.',
  );
}

async function fromField(opened: Opened, promoted: Trial, candidate: Candidate, shipDate: string) {
  const { project, experiment } = opened;
  const objective = fieldObjective(promoted.objective);
  const findTarget = pageFinder(
    experiment.registration.targetPages.filter((p) => p.startsWith('/')),
  );
  const chosen = chooseSeries(
    await readFieldRecord(project.root),
    { objective, shipDate, isMobile: mainViewport(project.config).mobile },
    (page) => findTarget(page) !== undefined,
  );
  if ('lacking' in chosen) {
    const nextStep = 'Nothing was counted. `cwv-harness field show` lists what is on record.';
    throw cannotMeasure('TOO_LITTLE_FIELD_DATA', chosen.lacking, nextStep);
  }
  const claim = { kind: 'verdict', objective, of: promoted.id, shipDate, candidate } as const;
  const trial = await beginTrial(opened, claim);
  return recordGrade(project, trial, gradeField(chosen, { objective, shipDate, bar: trial.bar }));
}
