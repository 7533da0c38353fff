// The timing verdict of one test, and with it the rule for when to stop sampling.
import { isUsable, type Pair, pairUp, type Sample } from '../sampling/sample.ts';
import { type Look, lastLook, lookFor } from '../stats/looks.ts';
import { type BudgetResult, judgeBudget } from './budget.ts';
import { couldBecomeSignificant, type Intermittent, judgeIntermittent } from './intermittent.ts';
import { type Breakdown, findBreakdown, isProbing } from './load-failures.ts';
import {
  describeMetric,
  differencesOf,
  judgeMetric,
  type MetricResult,
  valuesOf,
} from './metric.ts';
import { couldStillSettle } from './outlook.ts';
import { labelOf, PAINT_METRICS, SHOWN_TIME } from './site-metrics.ts';
import type { TimingPlan } from './timing-plan.ts';

/** Metrics that are only shown cannot fail a run, so each has an ordinary 5% to itself. */
const SHOWN_ALPHA = 0.05;

export interface Timing {
  rounds: number;
  /** Attempts that failed, and were taken again with success. */
  retries: number;
  metrics: Record<string, MetricResult>;
  budgets: Record<string, BudgetResult>;
  intermittent?: Intermittent;
  breakdown?: Breakdown;
  /** Whether more rounds would be wasted. */
  isFinal: boolean;
}

export function judgeTiming(samples: readonly Sample[], plan: TimingPlan): Timing {
  const pairs = pairUp(samples).filter((pair) => !isProbing(pair));
  const usable = pairs.filter(isUsable);
  const breakdown = findBreakdown(pairs) ?? lostPaint(usable);
  if (breakdown) {
    const metrics = ownNumbers(usable.length > 0 ? usable : pairs, plan);
    return { rounds: usable.length, retries: 0, metrics, budgets: {}, breakdown, isFinal: true };
  }

  const look = lookFor(plan.looks, usable.length);
  const metrics = mapMetrics(usable, (name) => {
    const rule = plan.rules[name] ?? SHOWN_TIME;
    const differenceAlpha = rule.decides ? look.differenceAlpha : SHOWN_ALPHA / plan.looks.length;
    return judgeMetric(valuesOf(usable, name), rule, { ...look, differenceAlpha });
  });
  const intermittent = judgeIntermittent(pairs, metrics, plan.intermittentAlpha);
  // Beside a steady regression, a few loads that are slower still are no news.
  const isNews = intermittent?.verdict === 'worse' || !isRegression({ metrics });
  const timing = {
    rounds: usable.length,
    retries: pairs.filter(({ baseline, candidate }) => baseline.failure ?? candidate.failure)
      .length,
    metrics,
    budgets: judgeBudgets(usable, plan, look),
    intermittent: isNews ? intermittent : undefined,
  };
  return { ...timing, isFinal: isFinal(timing, usable, plan) };
}

export function isRegression({ metrics, intermittent }: Pick<Timing, 'metrics' | 'intermittent'>) {
  const isWorse = ({ decides, verdict }: MetricResult) => decides && verdict === 'worse';
  return intermittent?.verdict === 'worse' || Object.values(metrics).some(isWorse);
}

function isFinal(timing: Omit<Timing, 'isFinal'>, usable: Pair[], plan: TimingPlan): boolean {
  const { rounds, metrics, budgets, intermittent } = timing;
  const last = lastLook(plan.looks);
  if (rounds >= last.rounds) return true;
  if (!plan.looks.some((look) => look.rounds === rounds)) return false;
  if (plan.focus && metrics[plan.focus]?.verdict === 'undecided') return false;

  const budgetVerdicts = Object.values(budgets).map(({ verdict }) => verdict);
  if (isRegression(timing) || budgetVerdicts.includes('over')) return true;
  const isOpen = ([name, { decides, verdict, threshold }]: [string, MetricResult]) =>
    decides &&
    verdict === 'undecided' &&
    couldStillSettle(differencesOf(valuesOf(usable, name)), threshold ?? 0, last);
  return !(
    Object.entries(metrics).some(isOpen) ||
    budgetVerdicts.includes('undecided') ||
    (intermittent &&
      couldBecomeSignificant(intermittent, last.rounds / rounds, plan.intermittentAlpha))
  );
}

function mapMetrics(pairs: readonly Pair[], judge: (name: string) => MetricResult) {
  const names = pairs.flatMap(({ baseline, candidate }) =>
    Object.keys({ ...baseline.metrics, ...candidate.metrics }),
  );
  return Object.fromEntries([...new Set(names)].map((name) => [name, judge(name)]));
}

/** What a side that works measured, with no comparison: a blank page must never look quick. */
function ownNumbers(pairs: readonly Pair[], plan: TimingPlan) {
  return mapMetrics(pairs, (name) =>
    describeMetric(valuesOf(pairs, name), plan.rules[name] ?? SHOWN_TIME),
  );
}

function judgeBudgets(usable: Pair[], plan: TimingPlan, look: Look) {
  const judged = Object.entries(plan.budgets).flatMap(([name, limit]) => {
    const values = usable.flatMap(({ candidate }) => candidate.metrics[name] ?? []);
    return values.length > 0 ? [[name, judgeBudget(values, limit, look)] as const] : [];
  });
  return Object.fromEntries(judged);
}

/** A paint that the baseline always has and the candidate never. */
function lostPaint(usable: Pair[]): Breakdown | undefined {
  const lost = PAINT_METRICS.find((name) =>
    valuesOf(usable, name).every(
      ({ baseline, candidate }) => baseline !== null && candidate === null,
    ),
  );
  if (!lost || usable.length === 0) return undefined;
  const failure = {
    code: 'PAINT_LOST',
    message: `The page no longer has an ${labelOf(lost)}.`,
    nextStep: 'Check that its content still shows, and does not fade in from zero opacity.',
  };
  return { kind: 'broken', side: 'candidate', failure };
}
