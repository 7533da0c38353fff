// Wilcoxon's signed-rank test. With no true change, each difference is as likely to be positive as
// negative, so every way of putting signs on the ranks is equally likely.
import { normalCdf, normalQuantile } from './distributions.ts';
import { sum } from './summary.ts';

/** Past this many differences the normal curve is as good as the exact count, and far quicker. */
const EXACT_LIMIT = 200;

/**
 * The two-sided p-value, exact for the ties that are there. Zeros take part in the ranking and
 * then drop out (Pratt's method), so that rounds with no difference count against a change.
 */
export function signedRankP(differences: readonly number[]): number {
  const ranked = doubledRanks(differences).filter(({ value }) => value !== 0);
  const ranks = ranked.map(({ rank }) => rank);
  const total = sum(ranks);
  if (total === 0) return 1;
  const positive = sum(ranked.map(({ value, rank }) => (value > 0 ? rank : 0)));
  const smaller = Math.min(positive, total - positive);
  const tail =
    differences.length <= EXACT_LIMIT
      ? chancesOfSums(ranks, smaller).reduce((a, b) => a + b)
      : normalCdf((smaller + 1 - total / 2) / Math.sqrt(sum(ranks.map((r) => r * r)) / 4));
  return Math.min(1, 2 * tail);
}

/** No test on this many differences can give a smaller p-value. */
export function smallestP(count: number): number {
  return Math.min(1, 2 / 2 ** count);
}

/** The fewest differences that can give a p-value of `alpha` or less. */
export function fewestRoundsFor(alpha: number): number {
  return Math.ceil(Math.log2(2 / alpha));
}

const untiedChances = new Map<number, Float64Array>();

/** The largest rank sum that is significant at `alpha`, two-sided, or -1 when none is. */
export function criticalRankSum(count: number, alpha: number): number {
  const middle = (count * (count + 1)) / 4;
  if (count > EXACT_LIMIT) {
    const spread = Math.sqrt((middle * (2 * count + 1)) / 6);
    return alpha > 0 ? Math.floor(middle - 0.5 + normalQuantile(alpha / 2) * spread) : -1;
  }
  const ranks = Array.from({ length: count }, (_, index) => index + 1);
  const chances = untiedChances.get(count) ?? chancesOfSums(ranks, Math.floor(middle));
  untiedChances.set(count, chances);
  let tail = 0;
  const firstBeyond = chances.findIndex((chance) => {
    tail += chance;
    return 2 * tail > alpha;
  });
  return (firstBeyond < 0 ? chances.length : firstBeyond) - 1;
}

/** Tied sizes share their mean rank; doubling keeps that a whole number. */
function doubledRanks(values: readonly number[]): { value: number; rank: number }[] {
  const sizes = Float64Array.from(values, Math.abs).sort();
  const spans = new Map<number, [first: number, last: number]>();
  sizes.forEach((size, index) => {
    spans.set(size, [spans.get(size)?.[0] ?? index + 1, index + 1]);
  });
  return values.map((value) => ({ value, rank: sum(spans.get(Math.abs(value)) ?? []) }));
}

/** The chance of each sum from 0 to `limit`, when a coin decides whether each rank is in it. */
function chancesOfSums(ranks: readonly number[], limit: number): Float64Array {
  const chances = new Float64Array(limit + 1);
  chances[0] = 1;
  for (const rank of ranks) {
    for (let total = limit; total >= 0; total--) {
      const withRank = total >= rank ? (chances[total - rank] ?? 0) : 0;
      chances[total] = ((chances[total] ?? 0) + withRank) / 2;
    }
  }
  return chances;
}
