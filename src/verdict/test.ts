import type { LoadDetail } from '../browser/load-detail.ts';
import type { Sample } from '../sampling/sample.ts';
import { explain } from './causes/explain.ts';
import { withAcceptedTiming } from './checks/accepted-timing.ts';
import { type CheckRecord, judgeChecks } from './checks.ts';
import { CHIP_ORDER, isFailing } from './chips.ts';
import type { StageResult } from './outcome.ts';
import type { TestResult } from './report-schema.ts';
import type { TestSettings } from './run-settings.ts';
import type { TimingPlan } from './timing-plan.ts';
import { judgeTimingStage } from './timing-stage.ts';

export interface JudgedTest {
  result: TestResult;
  stages: StageResult[];
}

export function judgeTest(
  test: TestSettings,
  evidence: { samples: readonly Sample<LoadDetail>[]; checks?: CheckRecord },
  plan: TimingPlan,
): JudgedTest {
  const whole = judgeTimingStage(evidence.samples, plan);
  const { fields, ...timing } = test.heldOut ? withoutGains(whole) : whole;
  timing.chips = withAcceptedTiming(timing.chips, fields, evidence.checks);
  const checks = judgeChecks(test, evidence.checks);
  const stages = [...(test.categories.includes('perf') ? [timing] : []), ...checks.stages];
  const { label, width, height, throttling } = test.viewport;
  const result = {
    id: test.id,
    name: test.name,
    path: test.path,
    filePath: test.filePath,
    heldOut: test.heldOut,
    viewport: { label, width, height, throttling },
    chips: chipsOf(stages).filter(({ tag }) => !test.heldOut || tag !== 'no difference'),
    ...fields,
    ...explain(test.heldOut ? [] : evidence.samples, fields.metrics),
    ...checks.fields,
    outcomes: stages.map(({ outcome }) => outcome),
  };
  return { result, stages };
}

/** Anyone who could see a held-out page's gains could tune to it, and it would prove nothing. */
function withoutGains(stage: ReturnType<typeof judgeTimingStage>): typeof stage {
  const worse = Object.entries(stage.fields.metrics).filter(
    ([, { verdict }]) => verdict === 'worse',
  );
  const over = Object.entries(stage.fields.budgets).filter(([, { verdict }]) => verdict === 'over');
  return {
    ...stage,
    chips: stage.chips.filter((tag) => tag !== 'improvement'),
    fields: {
      ...stage.fields,
      metrics: Object.fromEntries(worse),
      budgets: Object.fromEntries(over),
      interaction: undefined,
    },
  };
}

function chipsOf(stages: StageResult[]): TestResult['chips'] {
  const tags = new Set(stages.flatMap(({ chips }) => chips));
  // "No difference" speaks for the whole test, and a page that is broken has not improved.
  const differences = ['improvement', 'inconclusive', 'new', 'accepted'];
  if ([...tags].some((tag) => isFailing(tag) || differences.includes(tag))) {
    tags.delete('no difference');
  }
  if (tags.has('broken'))
    for (const tag of ['improvement', 'inconclusive'] as const) tags.delete(tag);
  return CHIP_ORDER.filter((tag) => tags.has(tag)).map((tag) => ({ tag }));
}
