// Checking after every round would triple the false alarms. So we check at a few planned looks,
// and each spends a part of the error budget.
import { fewestRoundsFor, smallestP } from './signed-rank.ts';

export interface Look {
  rounds: number;
  /** The chance, at this look, of calling an unchanged metric better or worse. */
  differenceAlpha: number;
  /** The chance, at this look, of calling a metric the same when it moved by its threshold. */
  equivalenceAlpha: number;
}

/** One or more, by rising rounds. */
export type Looks = [...Look[], Look];

const EQUIVALENCE_BUDGET = 0.05;
const FEWEST_ROUNDS = 8;
const FIRST_LOOK_MAX_SHARE = 0.4;
const MOST_LATER_LOOKS = 4;
const LEAST_GROWTH = 1.3;

/** One look, for a number of rounds that was fixed beforehand. */
export function singleLook(alpha: number, rounds: number): Looks {
  return [{ rounds, differenceAlpha: alpha, equivalenceAlpha: EQUIVALENCE_BUDGET }];
}

/** Looks up to `maxRounds` that together spend `alpha`, the budget of one metric. */
export function planLooks(alpha: number, maxRounds: number): Looks {
  const first = Math.max(FEWEST_ROUNDS, fewestRoundsFor(alpha * FIRST_LOOK_MAX_SHARE));
  if (first >= maxRounds) return singleLook(alpha, maxRounds);

  // The first look passes only if every round agrees, so it is charged just the chance of that.
  const spending = [{ rounds: first, differenceAlpha: smallestP(first) }];
  // A large run puts that look late. Sameness has its own budget, and need not wait for it.
  if (first >= FEWEST_ROUNDS * LEAST_GROWTH) {
    spending.unshift({ rounds: FEWEST_ROUNDS, differenceAlpha: 0 });
  }
  const span = maxRounds / first;
  const steps = Math.floor(Math.log(span) / Math.log(LEAST_GROWTH));
  const later = Math.min(MOST_LATER_LOOKS, Math.max(1, steps));
  // The last look gets two shares: it is the one that finds small changes.
  const share = (alpha - smallestP(first)) / (later + 1);
  for (let step = 1; step < later; step++) {
    spending.push({ rounds: Math.round(first * span ** (step / later)), differenceAlpha: share });
  }
  const equivalenceAlpha = EQUIVALENCE_BUDGET / (spending.length + 1);
  return [
    ...spending.map((look) => ({ ...look, equivalenceAlpha })),
    { rounds: maxRounds, differenceAlpha: 2 * share, equivalenceAlpha },
  ];
}

export function lastLook(looks: Looks): Look {
  return looks[looks.length - 1] as Look;
}

/** The look that judges this many rounds. A run cut short spends the look it was heading for. */
export function lookFor(looks: Looks, rounds: number): Look {
  return looks.find((look) => look.rounds >= rounds) ?? lastLook(looks);
}
