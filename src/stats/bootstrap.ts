// A bootstrap for the median of groups' medians.
//
// The plain bootstrap of a median is too sure of itself on few values: eight gains in eight give
// p = 0, where chance alone does that once in 256. So this is Rubin's Bayesian bootstrap with one
// more value, the worst possible. The median that it draws from n sorted values is the one after a
// Binomial(n, 1/2) count of them, so on a single group it agrees with the exact sign test.
import { type Random, seededRandom } from './random.ts';
import { median } from './summary.ts';

/** With fewer groups than this, their spread says too little about groups in general. */
const FEWEST_CLUSTERS = 8;
/** Resampling k groups cannot give a p-value under 1/2^k. It must have this much room to spare. */
const CLUSTER_HEADROOM = 4;
const RESAMPLES = { least: 100_000, most: 2_000_000, beyondLevel: 100 };

export interface MedianEstimate {
  value: number;
  /** Each end is wrong with a chance of at most `level`. Infinite when the values are too few. */
  low: number;
  high: number;
  /** One-sided, against "the median is not below zero". */
  pValue: number;
  /** Whether groups were resampled too, or taken as fixed strata. */
  isClustered: boolean;
}

export function bootstrapMedian(
  groups: readonly (readonly number[])[],
  options: { level: number; seed: number; resamples?: number },
): MedianEstimate {
  const { level, seed } = options;
  const wanted = Math.max(RESAMPLES.least, Math.ceil(RESAMPLES.beyondLevel / level));
  const resamples = options.resamples ?? Math.min(RESAMPLES.most, wanted);
  const isClustered =
    groups.length >= FEWEST_CLUSTERS && CLUSTER_HEADROOM / 2 ** groups.length <= level;
  const upperDraws = (sign: number) => {
    const sorted = groups.map((group) => Float64Array.from(group, (each) => sign * each).sort());
    return drawMedians(sorted, isClustered, resamples, seededRandom(seed)).sort();
  };
  const [upper, lower] = [upperDraws(1), upperDraws(-1)];
  const end = (draws: Float64Array) =>
    draws[resamples - Math.floor(level * (resamples + 1))] ?? Infinity;
  const notBelowZero = resamples - 1 - upper.findLastIndex((draw) => draw < 0);
  return {
    value: median(groups.map(median)),
    low: 0 - end(lower),
    high: end(upper),
    pValue: (notBelowZero + 1) / (resamples + 1),
    isClustered,
  };
}

function drawMedians(groups: Float64Array[], isClustered: boolean, count: number, random: Random) {
  const drawFrom = (sorted: Float64Array) => sorted[headsIn(sorted.length, random)] ?? Infinity;
  const medians = new Float64Array(groups.length);
  const middle = (groups.length - 1) / 2;
  return new Float64Array(count).map(() => {
    groups.forEach((group, index) => {
      medians[index] = drawFrom(group);
    });
    medians.sort();
    if (isClustered) return drawFrom(medians);
    return ((medians[Math.floor(middle)] ?? 0) + (medians[Math.ceil(middle)] ?? 0)) / 2;
  });
}

/** Tosses fair coins, up to 32 with each random number. */
function headsIn(tosses: number, random: Random): number {
  let heads = 0;
  for (let left = tosses; left > 0; left -= 32) {
    for (let bits = (random() * 2 ** 32) >>> Math.max(0, 32 - left); bits; bits &= bits - 1)
      heads++;
  }
  return heads;
}

/** The fewest values with which one group can reach `level`, though `against` of them disagree. */
export function fewestValuesFor(level: number, against = 0): number {
  for (let count = against + 1; ; count++) {
    let ways = 1;
    let tail = 1;
    for (let k = 1; k <= against; k++) {
      ways *= (count - k + 1) / k;
      tail += ways;
    }
    if (tail / 2 ** count <= level) return count;
  }
}
