// Whether one criterion holds for one variant.
import { mean, median } from '../../stats/summary.ts';
import type { Bound, Criterion } from './criteria.ts';
import { ESTIMATORS, isEnough, type Statistic, unitOf, withoutDust } from './metric.ts';

export interface CriterionResult {
  criterion: string;
  metric: string;
  unit: string;
  status: 'holds' | 'fails' | 'undecided';
  /** `every-run` is a criterion that allows no miss, such as `correct == true`. */
  statistic: Statistic | 'every-run';
  /** The variant's median, mean or rate. */
  value: number;
  reference?: { variant: string; value: number };
  /** The nearer limit, where there are two. */
  limit: number;
  /** How far the variant is on the right side of the limit. Negative is the wrong side. */
  margin: number;
  /** Where the true margin lies. Null when there is too little data to say. */
  interval: [number, number] | null;
  confidence: number | null;
  /** Independent pieces of evidence: cases, or rounds. */
  count: number;
}

export interface Evidence {
  /** One for each case or round. */
  values: number[];
  /** The reference's, in the same order. Empty for an absolute criterion. */
  references: number[];
  statistic: Statistic;
  alpha: number;
  isLastLook: boolean;
}

export function judgeCriterion(criterion: Criterion, evidence: Evidence): CriterionResult {
  const { text, metric, reference, bounds } = criterion;
  const { values, references, statistic, alpha } = evidence;
  const centre = (list: number[]) => withoutDust((statistic === 'typical' ? median : mean)(list));
  const referenceValue = reference ? centre(references) : 0;
  const margins = bounds.map((bound) => ({ bound, ...marginOf(bound, evidence) }));
  const nearest = margins.reduce((a, b) => (b.margin < a.margin ? b : a));
  const measured = {
    criterion: text,
    metric,
    unit: unitOf(metric),
    statistic,
    value: centre(values),
    ...(reference && { reference: { variant: reference, value: referenceValue } }),
    limit: limitOf(nearest.bound, referenceValue),
    margin: nearest.margin,
    interval: null,
    confidence: null,
    count: values.length,
  };

  if (statistic === 'rate' && !reference && bounds.some(allowsNoMiss)) {
    // No sample can prove "always". So one miss fails it, and it holds if the whole plan has none.
    const isClean = evidence.isLastLook && isEnough('mean', values.length, alpha);
    const status = nearest.margin < 0 ? 'fails' : isClean ? 'holds' : 'undecided';
    return { ...measured, statistic: 'every-run', status };
  }
  if (!isEnough(statistic, values.length, alpha)) return { ...measured, status: 'undecided' };

  const meets = (margin: number, { isStrict }: Bound) => (isStrict ? margin > 0 : margin >= 0);
  const holds = margins.every(({ low, bound }) => meets(low, bound));
  const fails = margins.some(({ high, bound }) => !meets(high, bound));
  return {
    ...measured,
    status: holds ? 'holds' : fails ? 'fails' : 'undecided',
    interval: [Math.min(...margins.map((m) => m.low)), Math.min(...margins.map((m) => m.high))],
    confidence: withoutDust(1 - alpha),
  };
}

function allowsNoMiss({ side, isStrict, offset }: Bound): boolean {
  return !isStrict && offset === (side === 'above' ? 1 : 0);
}

function limitOf({ factor = 0, slack = 0, offset = 0 }: Bound, reference = 0): number {
  return withoutDust(factor * reference + slack * Math.abs(reference) + offset);
}

function marginOf(bound: Bound, { values, references, statistic, alpha }: Evidence) {
  const { estimate, level, change } = ESTIMATORS[statistic];
  // Rates have intervals only for whole outcomes, so their limit comes off afterwards.
  const isRate = statistic === 'rate';
  const excesses = values.map((value, index) =>
    withoutDust(
      withoutDust(value) - (isRate ? (references[index] ?? 0) : limitOf(bound, references[index])),
    ),
  );
  const referenceRate = references.length > 0 ? mean(references) : 0;
  const shift = isRate ? withoutDust(referenceRate) - limitOf(bound, referenceRate) : 0;
  const { low, high } = (references.length > 0 ? change : level)(excesses, alpha);
  const sign = bound.side === 'above' ? 1 : -1;
  const ends = [low, high].map((end) => sign * (end + shift));
  return {
    margin: withoutDust(sign * (estimate(excesses) + shift)),
    low: withoutDust(Math.min(...ends)),
    high: withoutDust(Math.max(...ends)),
  };
}
