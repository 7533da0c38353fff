import type { Config } from '../config/schema.ts';
import { type Looks, lastLook, planLooks, singleLook } from '../stats/looks.ts';
import { sum } from '../stats/summary.ts';
import type { MetricRule } from './metric.ts';
import { metricRules } from './site-metrics.ts';

/** The part of the error budget that is kept for loads which are bad only now and then. */
const INTERMITTENT_SHARE = 0.2;

/** All that is decided before the first sample. It is stored with the samples. */
export interface TimingPlan {
  rules: Record<string, MetricRule>;
  budgets: Record<string, number>;
  /** For each deciding metric of each test. */
  looks: Looks;
  /** For each test. */
  intermittentAlpha: number;
  /** A test goes on until this metric is settled, whatever the others show. */
  focus?: string;
}

type Tests = readonly { hasSteps: boolean }[];

/** Shares one error budget among every deciding metric of every test. */
export function planTiming(
  config: Pick<Config, 'alpha' | 'maxRounds' | 'thresholds' | 'budgets'>,
  tests: Tests,
  { rounds, focus }: { rounds?: number; focus?: string } = {},
): TimingPlan {
  const rules = metricRules(config.thresholds);
  const alpha = (config.alpha * (1 - INTERMITTENT_SHARE)) / chancesIn(tests, rules);
  return {
    rules,
    budgets: config.budgets,
    looks: rounds ? singleLook(alpha, rounds) : planLooks(alpha, config.maxRounds),
    intermittentAlpha: (config.alpha * INTERMITTENT_SHARE) / Math.max(1, tests.length),
    focus,
  };
}

/** Tests that are not sampled can raise no false alarm, so their budget goes to those that are. */
export function replanFor(sampled: Tests, all: Tests, plan: TimingPlan): TimingPlan {
  const total = (looks: Looks, budget: 'differenceAlpha' | 'equivalenceAlpha') =>
    sum(looks.map((look) => look[budget]));
  const growth = chancesIn(all, plan.rules) / chancesIn(sampled, plan.rules);
  const alpha = total(plan.looks, 'differenceAlpha') * growth;
  const looks = planLooks(alpha, lastLook(plan.looks).rounds);
  const intermittentAlpha = (plan.intermittentAlpha * all.length) / sampled.length;
  return withEquivalenceShare(
    { ...plan, looks, intermittentAlpha },
    total(plan.looks, 'equivalenceAlpha') / total(looks, 'equivalenceAlpha'),
  );
}

export function withEquivalenceShare(plan: TimingPlan, share: number): TimingPlan {
  const looks = plan.looks.map((look) => ({
    ...look,
    equivalenceAlpha: look.equivalenceAlpha * share,
  }));
  return { ...plan, looks: looks as Looks };
}

/** The deciding metrics of all these tests. Only a test with steps has an INP. */
function chancesIn(tests: Tests, rules: TimingPlan['rules']): number {
  const deciding = Object.keys(rules).filter((name) => rules[name]?.decides);
  const each = tests.map(({ hasSteps }) => deciding.filter((name) => hasSteps || name !== 'inp'));
  return Math.max(1, each.flat().length);
}
