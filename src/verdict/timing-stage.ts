// A test's timing as the report gives it: chips, an outcome, and what the loads showed.
import { z } from 'zod';
import type { LoadDetail } from '../browser/load-detail.ts';
import { isUsable, pairUp, type Sample } from '../sampling/sample.ts';
import { median } from '../stats/summary.ts';
import { budgetResultSchema } from './budget.ts';
import type { ChipTag } from './chips.ts';
import { intermittentSchema } from './intermittent.ts';
import { describeMetric, metricResultSchema } from './metric.ts';
import { brokenStage, type StageResult } from './outcome.ts';
import { isRegression, judgeTiming, type Timing } from './timing.ts';
import type { TimingPlan } from './timing-plan.ts';

const bySide = <Value extends z.ZodType>(value: Value) =>
  z.object({ baseline: value, candidate: value });

const interactionSchema = z.object({
  type: z.string(),
  element: z.string(),
  inputDelayMs: z.number(),
  processingMs: z.number(),
  presentationMs: z.number(),
});

export const timingFields = {
  rounds: z.int().describe('Rounds in which both sides worked.'),
  metrics: z
    .record(z.string(), metricResultSchema)
    .describe('The vitals and sizes, then `step:NAME` for steps and `measure:NAME` for measures.'),
  unchanged: z
    .object({
      requests: z.int().describe('Those of the page to its own server.'),
      marginMs: z.number().describe('Their response times are the same to within this.'),
    })
    .optional()
    .describe('Present when both sides sent the same bytes, so that no rounds were taken.'),
  budgets: z.record(z.string(), budgetResultSchema),
  intermittent: intermittentSchema.optional(),
  redirectedTo: bySide(z.string().nullable()).describe('The other page that a load ended on.'),
  lcpElement: bySide(z.string().nullable()),
  interaction: bySide(interactionSchema.nullable())
    .optional()
    .describe('The slowest interaction of the load with the median INP.'),
  consoleErrors: bySide(z.array(z.string())),
};

type TimingFields = z.infer<z.ZodObject<typeof timingFields>>;

export function judgeTimingStage(
  samples: readonly Sample<LoadDetail>[],
  plan: TimingPlan,
): StageResult & { fields: TimingFields } {
  const timing = judgeTiming(samples, plan);
  const { rounds, retries, metrics, budgets, intermittent, breakdown } = timing;
  const eachSide = <T>(pick: (details: LoadDetail[]) => T) => {
    const on = (side: string) =>
      samples.flatMap((each) => (each.side === side && each.detail) || []);
    return { baseline: pick(on('baseline')), candidate: pick(on('candidate')) };
  };
  const reason = commonest(samples.map(({ detail }) => detail?.noLcpReason));
  if (metrics.lcp?.verdict === 'missing' && reason) metrics.lcp.reason = reason;

  const fields: TimingFields = {
    rounds,
    metrics,
    budgets,
    intermittent,
    redirectedTo: eachSide((details) => commonest(details.map(({ redirectedTo }) => redirectedTo))),
    lcpElement: eachSide((details) => commonest(details.map(({ lcp }) => lcp?.element))),
    interaction: metrics.inp && typicalInteractions(samples),
    consoleErrors: eachSide((details) =>
      [...new Set(details.flatMap(({ consoleErrors }) => consoleErrors))].slice(0, 20),
    ),
  };
  // A load that ends elsewhere, or without its main content, can be quick for the wrong reason.
  const lcpSize = eachSide((details) => median(details.map(({ lcp }) => lcp?.size ?? 0)));
  const showsOtherContent =
    fields.redirectedTo.baseline !== fields.redirectedTo.candidate ||
    (metrics.lcp?.verdict === 'better' && lcpSize.candidate < lcpSize.baseline / 2);
  const logs = samples.flatMap(({ side, round, attempt, failure }) =>
    failure ? [`${side}, round ${round}, attempt ${attempt}: ${failure.message}`] : [],
  );
  if (breakdown) return { ...brokenStage('perf', breakdown, logs), fields };
  const unchanged = pairUp(samples).at(-1)?.candidate.detail?.unchanged;
  if (unchanged) {
    return {
      outcome: { stage: 'perf', kind: 'ok', summary: { rounds, retries, unchanged: true } },
      chips: ['no difference'],
      isCompared: true,
      fields: { ...fields, unchanged, metrics: unsampledMetrics(samples, plan) },
    };
  }
  if (rounds === 0) {
    const summary = { reason: 'The run ended before this test had a round.' };
    const outcome = { stage: 'perf', kind: 'skipped', summary } as const;
    return { outcome, chips: ['inconclusive'], isCompared: false, fields };
  }
  return {
    outcome: {
      stage: 'perf',
      kind: 'ok',
      summary: { rounds, retries },
      ...(retries > 0 && { logs }),
    },
    chips: chipsOf(timing, showsOtherContent),
    isCompared: true,
    fields,
  };
}

/** The same on both sides, by a proof that yields no values. */
function unsampledMetrics([warmUp]: readonly Sample[], { rules }: TimingPlan) {
  const present = Object.entries(rules).filter(([name]) => warmUp?.metrics[name] != null);
  return Object.fromEntries(
    present.map(([name, rule]) => [
      name,
      { ...describeMetric([], rule), verdict: 'same' as const },
    ]),
  );
}

function chipsOf(timing: Timing, showsOtherContent: boolean): ChipTag[] {
  const deciding = Object.values(timing.metrics).filter(({ decides }) => decides);
  const verdicts = [...deciding, ...Object.values(timing.budgets)].map(({ verdict }) => verdict);
  const isOneSided = deciding.some(
    ({ baseline, candidate }) => (baseline === null) !== (candidate === null),
  );
  const chips: ChipTag[] = [];
  if (isRegression(timing)) chips.push('regression');
  if (verdicts.includes('over')) chips.push('over budget');
  const isOpen =
    verdicts.includes('undecided') || timing.intermittent || isOneSided || showsOtherContent;
  if (isOpen && chips.length === 0) chips.push('inconclusive');
  if (verdicts.includes('better') && !showsOtherContent) chips.push('improvement');
  if (chips.length === 0) chips.push('no difference');
  if (timing.retries > 0) chips.push('flaky');
  return chips;
}

function typicalInteractions(samples: readonly Sample<LoadDetail>[]) {
  const usable = pairUp(samples).filter(isUsable);
  const typical = (side: 'baseline' | 'candidate') => {
    const loads = usable.map((pair) => pair[side]).filter(({ detail }) => detail?.interaction);
    loads.sort((a, b) => (a.metrics.inp ?? 0) - (b.metrics.inp ?? 0));
    return loads[Math.floor(loads.length / 2)]?.detail?.interaction ?? null;
  };
  return { baseline: typical('baseline'), candidate: typical('candidate') };
}

export function commonest<T>(values: readonly (T | undefined)[]): T | null {
  const counts = new Map<T, number>();
  for (const value of values) {
    if (value !== undefined) counts.set(value, (counts.get(value) ?? 0) + 1);
  }
  return [...counts].sort((a, b) => b[1] - a[1])[0]?.[0] ?? null;
}
