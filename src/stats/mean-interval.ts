import { criticalT } from './distributions.ts';
import type { Interval } from './hodges-lehmann.ts';
import { mean, standardDeviation, sum } from './summary.ts';

/**
 * Student's interval for a mean, stretched towards the long tail by Johnson's correction.
 * Costs and scores are skewed, and the plain interval misses too often on that side.
 */
export function meanInterval(values: readonly number[], alpha: number): Interval {
  const count = values.length;
  const centre = mean(values);
  const spread = standardDeviation(values);
  if (!(spread > 0)) return { low: centre, high: centre, confidence: 1 - alpha };

  const t = criticalT(alpha, count - 1);
  const cubes = sum(values.map((value) => ((value - centre) / spread) ** 3));
  // The adjusted Fisher-Pearson coefficient: a small sample understates its skew.
  const skew = count > 2 ? (cubes * count) / ((count - 1) * (count - 2)) : 0;
  const stretch = (skew * (2 * t * t + 1)) / (6 * Math.sqrt(count));
  const error = spread / Math.sqrt(count);
  return {
    low: centre + (Math.min(0, stretch) - t) * error,
    high: centre + (Math.max(0, stretch) + t) * error,
    confidence: 1 - alpha,
  };
}
