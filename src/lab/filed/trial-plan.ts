// A trial is one measurement of some variants beside their references. Its plan is fixed before
// the first run, so nothing seen on the way can change the bar.
import { type Looks, planLooks, singleLook } from '../../stats/looks.ts';
import { BEST, type Criterion, type Directions } from '../../verdict/variants/criteria.ts';
import { WALL_TIME } from '../../verdict/variants/metric.ts';

/** What the criteria ask for. */
export interface Rules {
  criteria: Criterion[];
  directions: Directions;
}

export interface TrialPlan {
  number: number;
  /** The variants that get a verdict, each with its share of the error budget. */
  judged: Record<string, number>;
  /** Runs beside all of them, and is what `best` stands for. */
  baseline: string;
  /** Rounds are rows times repeats when there are cases, and otherwise at most this many. */
  rounds: number;
  stopsEarly: boolean;
}

/** The criteria that apply to a variant: all but those that compare it with itself. */
export function criteriaFor(variant: string, baseline: string, { criteria }: Rules): Criterion[] {
  return criteria
    .map((each) => (each.reference === BEST ? { ...each, reference: baseline } : each))
    .filter(({ reference }) => reference !== variant);
}

export function referencesOf(variant: string, baseline: string, rules: Rules): string[] {
  return criteriaFor(variant, baseline, rules).flatMap(({ reference }) => reference ?? []);
}

/** Every variant that has to run for these to be judged. */
export function sidesFor(variants: string[], baseline: string, rules: Rules): string[] {
  const sides = variants.flatMap((name) => [
    baseline,
    ...referencesOf(name, baseline, rules),
    name,
  ]);
  return [...new Set(sides)];
}

export function metricsOf({ criteria, directions }: Rules): string[] {
  return [...new Set([...criteria.map(({ metric }) => metric), ...directions.keys(), WALL_TIME])];
}

/** The metric, if any, that makes this a comparison of time: it needs a warm-up and a quiet machine. */
export function timedMetric({ criteria, directions }: Rules): string | undefined {
  const timeLike = /latency|duration|elapsed|seconds|^(time|ms)$|_(time|ms)$|[a-z](Time|Ms)$/;
  return [...criteria.map(({ metric }) => metric), ...directions.keys()].find(
    (metric) => timeLike.test(metric) || timeLike.test(metric.toLowerCase()),
  );
}

/** All variants of a trial look at the same rounds: those that suit the smallest budget. */
export function looksOf({ judged, rounds, stopsEarly }: TrialPlan, rules: Rules) {
  const alpha = Math.min(...Object.values(judged)) / rules.criteria.length;
  const looks: Looks = stopsEarly ? planLooks(alpha, rounds) : singleLook(alpha, rounds);
  return looks
    .filter(({ differenceAlpha }) => differenceAlpha > 0)
    .map((look) => ({ ...look, shareOfBudget: look.differenceAlpha / alpha }));
}
