// Runs a trial and judges it. Each look reads only the rounds before it, and runs that are already
// in the readings are passed over, so a resumed trial ends as an unbroken one would have.
import { orderOfRound } from '../../sampling/order.ts';
import { type Measurement, SAMPLE_VERSION, WARM_UP_ROUND } from '../../sampling/sample.ts';
import { type CriterionResult, judgeCriterion } from '../../verdict/variants/criterion-result.ts';
import { judgeLabMetric, labRule } from '../../verdict/variants/metric.ts';
import { type VariantResult, verdictOf } from '../../verdict/variants/result.ts';
import type { Case } from './cases.ts';
import type { LabSample, Readings } from './readings.ts';
import {
  criteriaFor,
  looksOf,
  type Rules,
  referencesOf,
  sidesFor,
  type TrialPlan,
  timedMetric,
} from './trial-plan.ts';

export interface Run {
  variant: string;
  round: number;
  labCase?: Case;
}

export interface Trial {
  plan: TrialPlan;
  rules: Rules;
  readings: Readings;
  /** Gives the rows of the case file afresh, if there is one. */
  cases?: () => AsyncIterable<Case>;
  jobs: number;
  measure: (run: Run) => Promise<Measurement>;
  onSample: (sample: LabSample) => void;
}

type Look = ReturnType<typeof looksOf>[number];

export async function runTrial(trial: Trial): Promise<Record<string, VariantResult>> {
  const { plan, rules, readings } = trial;
  const judged = Object.keys(plan.judged);
  const settled = new Map<string, Pick<VariantResult, 'criteria' | 'metrics'>>();
  const failedAmong = (sides: string[]) => sides.find((side) => readings.failureOf(side));
  const needed = (name: string) => [name, ...referencesOf(name, plan.baseline, rules)];

  let open = judged;
  const runningSides = () =>
    sidesFor(
      open.filter((name) => !failedAmong(needed(name))),
      plan.baseline,
      rules,
    ).filter((side) => !readings.failureOf(side));

  let firstRound = timedMetric(rules) ? WARM_UP_ROUND : 1;
  for (const look of looksOf(plan, rules)) {
    await runAll(trial, runsOf(trial, firstRound, look.rounds, runningSides));
    firstRound = look.rounds + 1;
    open = open.filter((name) => {
      if (!needed(name).every((side) => readings.isComplete(side, look.rounds))) return true;
      const criteria = judgeCriteria(trial, name, look, settled.get(name)?.criteria);
      settled.set(name, { criteria, metrics: compareWithBaseline(trial, name, look) });
      return verdictOf({ criteria }) === 'CONCERNS';
    });
  }

  return Object.fromEntries(
    judged.map((name): [string, VariantResult] => {
      const failure = readings.failureOf(name);
      const found = {
        failure,
        blockedBy: !failure && open.includes(name) ? failedAmong(needed(name)) : undefined,
        ...((!failure && settled.get(name)) || { criteria: [], metrics: {} }),
      };
      const result = {
        verdict: verdictOf(found),
        isReference: criteriaFor(name, plan.baseline, rules).length < rules.criteria.length,
        ...found,
        baseline: plan.baseline,
        trial: plan.number,
        runs: readings.runsOf(name),
        alpha: plan.judged[name] ?? 0,
      };
      return [name, result];
    }),
  );
}

async function* runsOf(trial: Trial, first: number, last: number, sides: () => string[]) {
  for await (const { round, labCase } of roundsOf(trial, first, last)) {
    const order = orderOfRound(sides(), round);
    if (order.length === 0) return;
    for (const variant of order) {
      const isWanted = !trial.readings.has(variant, round) && sides().includes(variant);
      if (isWanted) yield { variant, round, labCase };
    }
  }
}

async function* roundsOf({ cases }: Trial, first: number, last: number) {
  for (let round = first; round <= last; ) {
    if (!cases) yield { round: round++ };
    for await (const labCase of cases?.() ?? []) {
      if (round === WARM_UP_ROUND) yield { round: round++, labCase };
      yield { round: round++, labCase };
    }
  }
}

/** Workers share one queue. When one throws, the queue closes and the others finish their run. */
async function runAll(
  { plan, readings, jobs, measure, onSample }: Trial,
  runs: AsyncIterable<Run>,
) {
  async function work(): Promise<void> {
    for await (const run of runs) {
      const sample: LabSample = {
        version: SAMPLE_VERSION,
        test: `trial-${plan.number}`,
        side: run.variant,
        round: run.round,
        attempt: 1,
        ...(await measure(run)),
        detail: { unit: run.labCase?.unit ?? run.round - 1 },
      };
      readings.add(sample);
      onSample(sample);
    }
  }
  for (const worker of await Promise.allSettled(Array.from({ length: jobs }, work))) {
    if (worker.status === 'rejected') throw worker.reason;
  }
}

function judgeCriteria(trial: Trial, name: string, look: Look, earlier: CriterionResult[] = []) {
  const { plan, rules, readings } = trial;
  const criteria = criteriaFor(name, plan.baseline, rules);
  return criteria.map((criterion, index) => {
    if (earlier[index]?.status === 'holds') return earlier[index];
    const { metric, reference } = criterion;
    return judgeCriterion(criterion, {
      values: readings.byUnit(name, metric, look.rounds),
      references: reference ? readings.byUnit(reference, metric, look.rounds) : [],
      statistic: readings.statisticOf(metric, [name, reference ?? name], look.rounds),
      alpha: alphaAt(trial, name, look),
      isLastLook: look.rounds === plan.rounds,
    });
  });
}

function alphaAt({ plan, rules }: Trial, name: string, look: Look): number {
  const alpha = ((plan.judged[name] ?? 0) * look.shareOfBudget) / rules.criteria.length;
  // The first look gets exactly the least that can pass, and must not lose it to rounding.
  return alpha * (1 + 1e-12);
}

function compareWithBaseline(trial: Trial, name: string, look: Look): VariantResult['metrics'] {
  const { plan, rules, readings } = trial;
  if (name === plan.baseline || !readings.isComplete(plan.baseline, look.rounds)) return {};
  const ownLook = { ...look, differenceAlpha: alphaAt(trial, name, look) };
  const metrics = [...rules.directions].map(([metric, direction]) => {
    const values = readings.paired(plan.baseline, name, metric, look.rounds);
    const statistic = readings.statisticOf(metric, [plan.baseline, name], look.rounds);
    const rule = labRule(metric, direction === 'higher');
    return [metric, judgeLabMetric(values, rule, ownLook, statistic)];
  });
  return Object.fromEntries(metrics);
}
