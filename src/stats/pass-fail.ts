// Outcomes that pass or fail. Ranks are of no use here: the median of 60% passes is a pass.
// A value between 0 and 1 is a case that passed some of its repeats. It varies less than a single
// outcome does, so the intervals below only become more cautious.
import { betaQuantile, normalQuantile } from './distributions.ts';
import type { Interval } from './hodges-lehmann.ts';
import { sum } from './summary.ts';

/** More than any rounding error, and less than anything that matters. */
const A_HAIR = 1e-9;

/** Clopper and Pearson's exact interval for a pass rate. */
export function rateInterval(outcomes: readonly number[], alpha: number): Interval {
  const passes = sum(outcomes);
  const misses = outcomes.length - passes;
  const lowest = (hits: number, others: number) =>
    hits > 0 && alpha > 0 ? betaQuantile(alpha / 2, hits, others + 1) : 0;
  return { low: lowest(passes, misses), high: 1 - lowest(misses, passes), confidence: 1 - alpha };
}

/** McNemar's exact test, two-sided: only pairs that disagree are evidence, each a coin toss. */
export function mcNemarP(differences: readonly number[]): number {
  const gained = differences.filter((difference) => difference > 0).length;
  const lost = differences.filter((difference) => difference < 0).length;
  const tosses = gained + lost;
  let logChance = -tosses * Math.LN2;
  let tail = 0;
  for (let heads = 0; heads <= Math.min(gained, lost); heads++) {
    tail += Math.exp(logChance);
    logChance += Math.log((tosses - heads) / (heads + 1));
  }
  return Math.min(1, 2 * tail);
}

/** Tango's score interval for a paired change in rate. It excludes zero only if McNemar agrees. */
export function rateChangeInterval(differences: readonly number[], alpha: number): Interval {
  if (alpha <= 0) return { low: -1, high: 1, confidence: 1 };
  const gained = sum(differences.map((difference) => Math.max(0, difference)));
  const lost = gained - sum(differences);
  const z = -normalQuantile(alpha / 2);
  const low = lowestChange(gained, lost, differences.length, z);
  const high = -lowestChange(lost, gained, differences.length, z);
  const isClear = mcNemarP(differences) <= alpha * (1 + A_HAIR);
  return {
    low: isClear ? low : Math.min(low, -A_HAIR),
    high: isClear ? high : Math.max(high, A_HAIR),
    confidence: 1 - alpha,
  };
}

function lowestChange(gained: number, lost: number, count: number, z: number): number {
  let rejected = -1;
  let accepted = (gained - lost) / count;
  for (let step = 0; step < 50; step++) {
    const change = (rejected + accepted) / 2;
    // The likeliest share of lost pairs, were the true change this one.
    const b = (2 * count - gained + lost) * change - gained - lost;
    const root = Math.sqrt(Math.max(0, b * b + 8 * count * lost * change * (1 - change)));
    const lostShare = (root - b) / (4 * count);
    const variance = count * (2 * lostShare + change * (1 - change));
    if (gained - lost - count * change > z * Math.sqrt(variance)) rejected = change;
    else accepted = change;
  }
  return accepted;
}
