// The grade of a trial. It is decided here, once; everything else only shows it.
import { fewestValuesFor } from '../../stats/bootstrap.ts';
import { lastLook } from '../../stats/looks.ts';
import { fewestRoundsFor } from '../../stats/signed-rank.ts';
import type { TimingPlan } from '../timing-plan.ts';
import type { Evidence } from './evidence.ts';
import type { Effect, Gate, Grade, Objective, TrialResult } from './grade-schema.ts';
import { judgeObjective } from './objective.ts';
import { ruinGates } from './ruin.ts';
import { validityGates } from './validity.ts';

/** Default rounds clear the bar even if this many of them point the wrong way. */
const ROUNDS_AGAINST = 2;
/** Two target pages double the smallest p-value there can be, and resampling blurs it. */
const BAR_HEADROOM = 4;
/** A selftest that cried wolf one time in twenty would teach people to ignore it. */
export const SELFTEST_BAR = 0.005;

export interface Question {
  kind: TrialResult['kind'];
  objective: Objective;
  bar: number;
}

export const barFor = (alpha: number, trials: number): number => alpha / Math.max(1, trials);

/** Null for an effect that has no p-value. */
export function clearsBar(effect: Effect | null | undefined, bar: number): boolean | null {
  return typeof effect?.pValue === 'number' ? effect.pValue <= bar : null;
}

/** `fewest` can clear the bar and show a regression, but only if no round disagrees. */
export function roundsFor(bar: number, timing: TimingPlan): { fewest: number; advised: number } {
  const toShowRuin = fewestRoundsFor(lastLook(timing.looks).differenceAlpha);
  const fewest = Math.max(toShowRuin, fewestValuesFor(bar / BAR_HEADROOM));
  const advised = Math.max(fewest + 1, fewestValuesFor(bar, ROUNDS_AGAINST));
  // An even number lets each side start first equally often.
  return { fewest, advised: advised + (advised % 2) };
}

/** `resamples` is for simulations, which need fewer than a grade that is kept. */
export function gradeBattery(evidence: Evidence, question: Question, resamples?: number): Grade {
  const { kind, objective, bar } = question;
  const { effect, pages, gates: aims } = judgeObjective(evidence, objective, bar, resamples);
  const gates = [...validityGates(evidence, objective), ...aims, ...ruinGates(evidence)];
  return { outcome: outcomeOf(kind, gates), objective, bar, effect, pages, gates };
}

export function outcomeOf(kind: Question['kind'], gates: Pick<Gate, 'status'>[]): Grade['outcome'] {
  const holds = gates.every(({ status }) => status !== 'fail');
  if (kind === 'verdict') return holds ? 'PASS' : 'FAIL';
  return holds ? 'PROMOTE' : 'ITERATE';
}

/** What the grade of a build against itself shows that it should not: an edge, or a false alarm. */
export function selftestFaults({ effect, gates }: Grade): string[] {
  const [low = 0, high = 0] = effect?.interval ?? [];
  const edge = low > 0 ? 'baseline' : high < 0 ? 'candidate' : null;
  return [
    ...(edge ? [`The ${edge} has an edge over the same build on the other side.`] : []),
    ...gates
      .filter(({ group, status }) => group !== 'objective' && status === 'fail')
      .map(({ name, evidence }) => `The ${name} gate failed: ${evidence.join(' ')}`),
  ];
}
