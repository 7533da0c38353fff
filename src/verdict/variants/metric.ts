// What the lab measures is not always a timing, so it has three ways to sum a metric up.
import { hodgesLehmann, hodgesLehmannInterval, type Interval } from '../../stats/hodges-lehmann.ts';
import type { Look } from '../../stats/looks.ts';
import { meanInterval } from '../../stats/mean-interval.ts';
import { mcNemarP, rateChangeInterval, rateInterval } from '../../stats/pass-fail.ts';
import { smallestP } from '../../stats/signed-rank.ts';
import { mean } from '../../stats/summary.ts';
import {
  describeMetric,
  differencesOf,
  judgeMetric,
  type MetricResult,
  type MetricRule,
  type PairedValues,
} from '../metric.ts';
import { marginsAround } from '../threshold.ts';

export const WALL_TIME = 'wallTime';
/** The chance that a whole lab finds a difference where there is none. */
export const LAB_ALPHA = 0.05;
const DEFAULT_THRESHOLD_PERCENT = 3;
/** Starting a process varies by about this much. */
const WALL_TIME_FLOOR_MS = 1;
/** Fewer can all agree, more than one time in 20, though every fourth run is far off. */
const FEWEST_FOR_SAME = 11;

/** `typical` shrugs off a stalled run, `mean` counts every cent and point, `rate` is pass/fail. */
export type Statistic = 'typical' | 'mean' | 'rate';

type IntervalOf = (values: readonly number[], alpha: number) => Interval;

export const ESTIMATORS: Record<
  Statistic,
  { estimate: (values: readonly number[]) => number; level: IntervalOf; change: IntervalOf }
> = {
  typical: { estimate: hodgesLehmann, level: hodgesLehmannInterval, change: hodgesLehmannInterval },
  mean: { estimate: mean, level: meanInterval, change: meanInterval },
  rate: { estimate: mean, level: rateInterval, change: rateChangeInterval },
};

/** For a metric that is no time. Ranks would pass over a minority of runs, however bad. */
export function statisticFor(values: readonly (number | null)[]): Statistic {
  return values.every((value) => value === 0 || value === 1) ? 'rate' : 'mean';
}

/** Whether so many values can show anything at this level. A few that agree may do so by luck. */
export function isEnough(statistic: Statistic, count: number, alpha: number): boolean {
  return count > 0 && alpha > 0 && (statistic === 'rate' || smallestP(count) <= alpha);
}

export function unitOf(metric: string): string {
  if (metric === WALL_TIME || /(^ms|_ms|[a-z]Ms)$/.test(metric)) return 'ms';
  return /(^bytes|_bytes|Bytes)$/.test(metric) ? 'bytes' : '';
}

export function labRule(
  metric: string,
  higherIsBetter: boolean,
  thresholdPercent = DEFAULT_THRESHOLD_PERCENT,
): MetricRule {
  const absolute = metric === WALL_TIME ? WALL_TIME_FLOOR_MS : 0;
  const threshold = { absolute, relative: thresholdPercent / 100 };
  return { unit: unitOf(metric), threshold, higherIsBetter, decides: true };
}

/** Gives the shape and verdicts of `judgeMetric`, by any of the three statistics. */
export function judgeLabMetric(
  values: PairedValues,
  rule: MetricRule,
  look: Look,
  statistic: Statistic,
): MetricResult {
  const differences = differencesOf(values);
  if (differences.length === 0) return describeMetric(values, rule);
  const result =
    statistic === 'typical'
      ? judgeTypical(values, rule, look)
      : judgeAverage(values, rule, look, statistic);
  const isHasty = result.verdict === 'same' && differences.length < FEWEST_FOR_SAME;
  return isHasty ? { ...result, verdict: 'undecided', ruledOut: null } : result;
}

/** One stalled run does not stop two times from being the same. Several on one side do. */
function judgeTypical(values: PairedValues, rule: MetricRule, look: Look): MetricResult {
  const result = judgeMetric(values, rule, look);
  const inner = differencesOf(values)
    .sort((a, b) => a - b)
    .slice(1, -1);
  const hasTail = result.verdict === 'same' && Math.abs(mean(inner)) > (result.threshold ?? 0);
  return hasTail ? judgeAverage(values, rule, look, 'mean') : result;
}

function judgeAverage(
  values: PairedValues,
  rule: MetricRule,
  look: Look,
  statistic: Exclude<Statistic, 'typical'>,
): MetricResult {
  const differences = differencesOf(values);
  const meanOf = (side: 'baseline' | 'candidate') =>
    mean(values.map((pair) => pair[side]).filter((value) => value !== null));
  const intervalAt = (alpha: number) =>
    isEnough(statistic, differences.length, alpha)
      ? ESTIMATORS[statistic].change(differences, alpha)
      : null;
  const delta = mean(differences);
  const threshold = marginsAround(meanOf('baseline'), rule.threshold).up;
  const wide = intervalAt(look.differenceAlpha);
  const narrow = intervalAt(2 * look.equivalenceAlpha);
  const hasMoved = wide && (wide.low > 0 || wide.high < 0) && Math.abs(delta) >= threshold;
  const hasHeld = !hasMoved && narrow && narrow.low >= -threshold && narrow.high <= threshold;
  const interval = hasHeld ? narrow : wide;
  const direction = delta > 0 === Boolean(rule.higherIsBetter) ? 'better' : 'worse';
  return {
    ...describeMetric(values, rule),
    baseline: withoutDust(meanOf('baseline')),
    candidate: withoutDust(meanOf('candidate')),
    delta: withoutDust(delta),
    interval: interval && [withoutDust(interval.low), withoutDust(interval.high)],
    confidence: interval?.confidence ?? null,
    pValue: statistic === 'rate' ? mcNemarP(differences) : null,
    rounds: differences.length,
    threshold: withoutDust(threshold),
    ruledOut:
      interval && withoutDust(Math.max(0, rule.higherIsBetter ? -interval.low : interval.high)),
    verdict: hasMoved ? direction : hasHeld ? 'same' : 'undecided',
  };
}

/** Sums of decimals leave dust, by which 0.9 would miss a limit of 0.9. */
export function withoutDust(value: number): number {
  return Math.abs(value) < 1e-15 ? 0 : Number(value.toPrecision(10));
}
