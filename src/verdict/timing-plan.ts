import type { Config } from '../config/schema.ts';
import { type Looks, planLooks, singleLook } from '../stats/looks.ts';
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

/** Shares one error budget among every deciding metric of every test. */
export function planTiming(
  config: Pick<Config, 'alpha' | 'maxRounds' | 'thresholds' | 'budgets'>,
  tests: readonly { hasSteps: boolean }[],
  { rounds, focus }: { rounds?: number; focus?: string } = {},
): TimingPlan {
  const rules = metricRules(config.thresholds);
  const deciding = Object.values(rules).filter(({ decides }) => decides).length;
  // Only a test with steps has an INP.
  const chances = tests.reduce((count, { hasSteps }) => count + deciding - (hasSteps ? 0 : 1), 0);
  const alpha = (config.alpha * (1 - INTERMITTENT_SHARE)) / Math.max(1, chances);
  return {
    rules,
    budgets: config.budgets,
    looks: rounds ? singleLook(alpha, rounds) : planLooks(alpha, config.maxRounds),
    intermittentAlpha: (config.alpha * INTERMITTENT_SHARE) / Math.max(1, tests.length),
    focus,
  };
}
