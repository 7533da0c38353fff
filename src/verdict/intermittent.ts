// The field judges a site at p75, so a candidate that is bad on three loads in ten is a bad one.
// A median does not see that, and a retry would hide it. So we count such loads.

import { z } from 'zod';
import { SIDES } from '../config/sides.ts';
import { isUsable, type Pair } from '../sampling/sample.ts';
import { lopsidedP } from '../stats/lopsided-count.ts';
import { median } from '../stats/summary.ts';
import { differencesOf, type MetricResult, valuesOf } from './metric.ts';
import { PAINT_METRICS } from './site-metrics.ts';

/** A load is bad when it trails its twin by this many thresholds, and this many usual differences. */
const THRESHOLDS = 5;
const SHIFT_THRESHOLDS = 2;
const USUAL_DIFFERENCES = 8;

export const intermittentSchema = z
  .object({
    candidate: z.int().describe('Rounds in which the candidate alone failed or was far slower.'),
    baseline: z.int().describe('The same for the baseline.'),
    attempts: z.int().describe('All rounds, retries included.'),
    metrics: z.array(z.string()).describe('What was far slower on the candidate.'),
    pValue: z.number(),
    verdict: z.enum(['worse', 'undecided']),
  })
  .describe('Present when bad loads fell mostly on the candidate.');

export type Intermittent = z.infer<typeof intermittentSchema>;

export function judgeIntermittent(
  pairs: readonly Pair[],
  metrics: Record<string, MetricResult>,
  alpha: number,
): Intermittent | undefined {
  const usable = pairs.filter(isUsable);
  // The gaps depend on sizes alone, never on signs, so with equal sides both are as likely bad.
  const gaps = Object.entries(metrics).flatMap(([name, { decides, threshold }]) => {
    if (!decides || threshold === null) return [];
    const usual = median(differencesOf(valuesOf(usable, name)).map(Math.abs));
    const least = threshold * (name === 'cls' ? SHIFT_THRESHOLDS : THRESHOLDS);
    return [{ name, gap: Math.max(least, usual * USUAL_DIFFERENCES) }];
  });
  const trailsIn = (pair: Pair, side: keyof Pair) => {
    const [own, twin] =
      side === 'candidate' ? [pair.candidate, pair.baseline] : [pair.baseline, pair.candidate];
    if (!isUsable(pair)) return own.failure && !twin.failure ? ['failure'] : [];
    const trailing = gaps.filter(({ name, gap }) => {
      const lost = PAINT_METRICS.some((paint) => paint === name) ? Infinity : -Infinity;
      return (own.metrics[name] ?? lost) - (twin.metrics[name] ?? Infinity) > gap;
    });
    return trailing.map(({ name }) => name);
  };
  const [onBaseline = [], onCandidate = []] = SIDES.map((side) =>
    pairs.map((pair) => trailsIn(pair, side)).filter((names) => names.length > 0),
  );
  if (onCandidate.length <= 2 * onBaseline.length) return undefined;
  const pValue = lopsidedP(onCandidate.length, onBaseline.length);
  return {
    candidate: onCandidate.length,
    baseline: onBaseline.length,
    attempts: pairs.filter((pair) => isUsable(pair) || hasFailure(pair)).length,
    metrics: [...new Set(onCandidate.flat())].filter((name) => name !== 'failure'),
    pValue,
    verdict: pValue <= alpha ? 'worse' : 'undecided',
  };
}

const hasFailure = ({ baseline, candidate }: Pair) =>
  Boolean(baseline.failure ?? candidate.failure);

/** Whether the count could become significant by the last round, at a generous guess of its rate. */
export function couldBecomeSignificant(seen: Intermittent, growth: number, alpha: number): boolean {
  return lopsidedP((seen.candidate + 2) * growth, seen.baseline) <= alpha;
}
