// The verdict on one metric. Every command that compares numbers gets it here.

import { z } from 'zod';
import { SIDES } from '../config/sides.ts';
import type { Pair } from '../sampling/sample.ts';
import { hodgesLehmann, hodgesLehmannInterval } from '../stats/hodges-lehmann.ts';
import type { Look } from '../stats/looks.ts';
import { signedRankP, smallestP } from '../stats/signed-rank.ts';
import { median, quantile } from '../stats/summary.ts';
import { type Margins, marginsAround, type Threshold } from './threshold.ts';

export interface MetricRule {
  /** `ms`, `bytes`, or empty for a plain number. */
  unit: string;
  threshold: Threshold;
  higherIsBetter?: boolean;
  /** Whether the metric can fail a run, or is only shown. */
  decides: boolean;
}

const value = z.number().nullable();

export const metricResultSchema = z
  .object({
    unit: z.string(),
    baseline: value.describe("The baseline's median; null when it has no value."),
    candidate: value.describe("The candidate's median; null when it has no value."),
    p75: z.object({ baseline: value, candidate: value }),
    delta: value.describe('Candidate minus baseline: the Hodges-Lehmann estimate over rounds.'),
    interval: z.tuple([z.number(), z.number()]).nullable().describe('Where the true delta lies.'),
    confidence: value.describe('The level of the interval, from 0 to 1.'),
    pValue: value.describe('From the exact signed-rank test, two-sided.'),
    rounds: z.int().describe('Rounds in which both sides have a value.'),
    threshold: value.describe('The smallest change for the worse that matters.'),
    ruledOut: value.describe('A change for the worse beyond this size is ruled out.'),
    higherIsBetter: z.boolean().optional(),
    decides: z.boolean().describe('Whether this metric can fail the run.'),
    verdict: z.enum(['worse', 'better', 'same', 'undecided', 'missing']),
    reason: z.string().optional().describe('The likely reason that a value is missing.'),
  })
  .meta({ id: 'Metric' });

export type MetricResult = z.infer<typeof metricResultSchema>;
export type Verdict = MetricResult['verdict'];

/** One metric's values, round by round. */
export type PairedValues = readonly { baseline: number | null; candidate: number | null }[];

export function valuesOf(pairs: readonly Pair[], metric: string): PairedValues {
  return pairs.map(({ baseline, candidate }) => ({
    baseline: baseline.metrics[metric] ?? null,
    candidate: candidate.metrics[metric] ?? null,
  }));
}

export function differencesOf(values: PairedValues): number[] {
  return values.flatMap(({ baseline, candidate }) =>
    baseline === null || candidate === null ? [] : [tidy(candidate - baseline)],
  );
}

/** The medians and p75s of both sides, with no judgement of the change. */
export function describeMetric(values: PairedValues, rule: MetricRule): MetricResult {
  const [baseline, candidate] = SIDES.map((side) => {
    const present = values.map((round) => round[side]).filter((each) => each !== null);
    return present.length > 0 ? { median: median(present), p75: quantile(present, 0.75) } : null;
  });
  return {
    unit: rule.unit,
    baseline: baseline ? tidy(baseline.median) : null,
    candidate: candidate ? tidy(candidate.median) : null,
    p75: {
      baseline: baseline ? tidy(baseline.p75) : null,
      candidate: candidate ? tidy(candidate.p75) : null,
    },
    delta: null,
    interval: null,
    confidence: null,
    pValue: null,
    rounds: 0,
    threshold: null,
    ruledOut: null,
    ...(rule.higherIsBetter && { higherIsBetter: true }),
    decides: rule.decides,
    verdict: 'missing',
  };
}

export function judgeMetric(values: PairedValues, rule: MetricRule, look: Look): MetricResult {
  const described = describeMetric(values, rule);
  const differences = differencesOf(values);
  if (described.baseline === null || differences.length === 0) return described;

  const margins = marginsAround(described.baseline, rule.threshold);
  const delta = hodgesLehmann(differences);
  const { change, interval, isSound } = classify(differences, delta, margins, look);
  const [worse, better] = rule.higherIsBetter ? ['fell', 'rose'] : ['rose', 'fell'];
  const worstCase = rule.higherIsBetter ? -interval.low : interval.high;
  return {
    ...described,
    delta: tidy(delta),
    interval: [tidy(interval.low), tidy(interval.high)],
    confidence: tidy(interval.confidence),
    pValue: signedRankP(differences),
    rounds: differences.length,
    threshold: tidy(rule.higherIsBetter ? margins.down : margins.up),
    ruledOut: isSound ? tidy(Math.max(0, worstCase)) : null,
    verdict:
      change === worse ? 'worse' : change === better ? 'better' : change ? 'same' : 'undecided',
  };
}

function classify(differences: number[], delta: number, { up, down }: Margins, look: Look) {
  const floor = smallestP(differences.length);
  const interval = hodgesLehmannInterval(differences, look.differenceAlpha);
  if (floor <= look.differenceAlpha) {
    if (interval.low > 0 && delta >= up) return { change: 'rose', interval, isSound: true };
    if (interval.high < 0 && delta <= -down) return { change: 'fell', interval, isSound: true };
  }
  // Two one-sided tests: the change is above the lower margin, and below the upper one.
  const narrower = hodgesLehmannInterval(differences, 2 * look.equivalenceAlpha);
  const isSound = floor <= 2 * look.equivalenceAlpha;
  if (isSound && narrower.low >= -down && narrower.high <= up) {
    return { change: 'held', interval: narrower, isSound };
  }
  return { change: null, interval, isSound };
}

/** Drops floating-point dust, which would turn ties into differences and clutter reports. */
function tidy(number: number): number {
  return Number(number.toPrecision(10)) + 0;
}
