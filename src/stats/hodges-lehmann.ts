// The estimate and interval that go with the signed-rank test. Both are read off the Walsh
// averages: the mean of every two differences, each with itself included.
import { criticalRankSum, smallestP } from './signed-rank.ts';

export interface Interval {
  low: number;
  high: number;
  /** Less than was asked for when the differences are too few to give that much. */
  confidence: number;
}

export function hodgesLehmann(differences: readonly number[]): number {
  const sorted = Float64Array.from(differences).sort();
  const middle = (walshCount(sorted.length) + 1) / 2;
  return (walshAverage(sorted, Math.floor(middle)) + walshAverage(sorted, Math.ceil(middle))) / 2;
}

/** Misses the true change with a chance of at most `alpha`, half on each side. */
export function hodgesLehmannInterval(differences: readonly number[], alpha: number): Interval {
  const sorted = Float64Array.from(differences).sort();
  const cut = Math.max(0, criticalRankSum(sorted.length, alpha));
  return {
    low: walshAverage(sorted, cut + 1),
    high: walshAverage(sorted, walshCount(sorted.length) - cut),
    confidence: 1 - Math.max(alpha, smallestP(sorted.length)),
  };
}

const walshCount = (count: number) => (count * (count + 1)) / 2;

/** The `rank`th smallest, found by bisection: 10,000 differences have 50 million averages. */
function walshAverage(sorted: Float64Array, rank: number): number {
  let low = sorted[0] ?? Number.NaN;
  let high = sorted.at(-1) ?? Number.NaN;
  while (low < high) {
    const middle = (low + high) / 2;
    const { count, below, above } = splitAverages(sorted, middle < high ? middle : low);
    if (count >= rank) high = below;
    else low = above;
  }
  return low;
}

/** How many averages are at most `pivot`, and the nearest one on each side of it. */
function splitAverages(sorted: Float64Array, pivot: number) {
  const average = (i: number, j: number) => ((sorted[i] ?? 0) + (sorted[j] ?? 0)) / 2;
  const split = { count: 0, below: -Infinity, above: Infinity };
  let last = sorted.length - 1;
  for (let first = 0; first < sorted.length; first++) {
    while (last >= first && average(first, last) > pivot) last--;
    const next = Math.max(first, last + 1);
    if (next < sorted.length) split.above = Math.min(split.above, average(first, next));
    if (last < first) break;
    split.count += last - first + 1;
    split.below = Math.max(split.below, average(first, last));
  }
  return split;
}
