// A comparison in plain sentences, shared by every kind of report. They hold text from the
// measured page, so each renderer must escape them in its own way.
import { SIDES } from '../config/sides.ts';
import { hasChip, worstFirst } from '../verdict/chips.ts';
import type { Outcome } from '../verdict/outcome.ts';
import type { Report, TestResult } from '../verdict/report-schema.ts';
import { labelOf } from '../verdict/site-metrics.ts';
import { checkLines } from './check-lines.ts';
import { countOf, formatChange, formatValue } from './format.ts';

export function testTitle({
  name,
  viewport,
}: {
  name: string;
  viewport: { label: string };
}): string {
  return `${name} on ${viewport.label}`;
}

/** The metrics for a test's table. An unchanged test has no values to put in one. */
export const tabledMetrics = ({ metrics, unchanged }: TestResult) =>
  unchanged ? [] : Object.entries(metrics);

/** How much was measured, in a word or two. */
export function extentOf(test: TestResult): string | undefined {
  if (test.unchanged) return hasChip(test, 'no difference') ? 'unchanged' : 'timing unchanged';
  return test.rounds > 0 ? countOf(test.rounds, 'round') : undefined;
}

/** The answer, in one line. */
export function headline({ summary, tests }: Report): string {
  const change = (verdict: 'worse' | 'better') => {
    const [largest] = largestChanges(tests, verdict);
    if (!largest) return '';
    const { test, name, metric } = largest;
    return ` ${labelOf(name)} ${formatChange(metric.delta, metric.unit)} for ${testTitle(test)}.`;
  };
  if (summary.status === 'interrupted') return 'Interrupted. This is what was measured so far.';
  if (tests.length === 0) return 'This share of the run has no tests.';
  if (summary.status === 'not-measured') return 'Could not measure.';
  if (summary.status === 'failed')
    return `Failed: ${summary.failures.join(', ')}.${change('worse')}`;

  const count = (tag: 'improvement' | 'inconclusive') =>
    tests.filter((test) => hasChip(test, tag)).length;
  const open =
    count('inconclusive') > 0
      ? ` Undecided: ${count('inconclusive')} of ${countOf(tests.length, 'test')}.`
      : '';
  if (count('improvement') > 0)
    return `Faster in ${countOf(count('improvement'), 'test')}.${change('better')}${open}`;
  const isUnsampled = (test: TestResult) =>
    hasChip(test, 'inconclusive') &&
    !test.heldOut &&
    Object.values(test.metrics).every(({ ruledOut }) => ruledOut === null);
  if (tests.some(isUnsampled)) return `Not enough was measured to tell.${open}`;
  return open ? `No regression found.${open}` : 'No regression.';
}

/** The deciding metrics with this verdict, by how many thresholds they moved. */
export function largestChanges(tests: readonly TestResult[], verdict: 'worse' | 'better') {
  const changes = worstFirst(tests).flatMap((test) =>
    Object.entries(test.metrics)
      .filter(([, metric]) => metric.decides && metric.verdict === verdict)
      .map(([name, metric]) => ({ test, name, metric })),
  );
  // Whole thresholds, so that LCP stays ahead of an FCP that moved with it.
  const size = ({ metric }: (typeof changes)[number]) =>
    Math.round(Math.log2(Math.abs(metric.delta ?? 0) / (metric.threshold || 1)));
  return changes.sort((a, b) => size(b) - size(a));
}

/** All that there is to say of a test beside its table of metrics. */
export function findingsOf(test: TestResult): string[] {
  return [
    ...new Set(errorsFirst(test.outcomes).flatMap(outcomeLines)),
    ...test.causes.map(({ text }) => text),
    ...checkLines(test),
    ...timingNotes(test),
  ];
}

const errorsFirst = (outcomes: Outcome[]) =>
  outcomes.toSorted((a, b) => Number(b.kind === 'error') - Number(a.kind === 'error'));

/** What the loads showed that the table of metrics does not. */
export function timingNotes(test: TestResult): string[] {
  const { lcpElement, redirectedTo, consoleErrors, interaction, unchanged } = test;
  const newErrors = consoleErrors.candidate.filter(
    (text) => !consoleErrors.baseline.includes(text),
  );
  const slowest = interaction?.candidate;
  const hasOtherLcp =
    lcpElement.baseline && lcpElement.candidate && lcpElement.baseline !== lcpElement.candidate;
  return [
    test.heldOut && 'This page is held out, so only what got worse is shown.',
    unchanged &&
      `Not sampled: as it loads, both sides send the same bytes for its ${countOf(unchanged.requests, 'request')}, within ${unchanged.marginMs} ms of each other.`,
    intermittentLine(test),
    ...budgetLines(test),
    hasOtherLcp &&
      `The LCP element was ${lcpElement.baseline}, and is now ${lcpElement.candidate}.`,
    slowest &&
      `Slowest interaction: ${slowest.type} on ${slowest.element || 'the page'} (input delay ${slowest.inputDelayMs} ms, processing ${slowest.processingMs} ms, presentation ${slowest.presentationMs} ms).`,
    ...SIDES.map(
      (side) => redirectedTo[side] && `The ${side} redirected to ${redirectedTo[side]}.`,
    ),
    ...newErrors.slice(0, 3).map((text) => `New console error: ${text.split('\n')[0]}`),
  ].filter((line) => typeof line === 'string');
}

export function outcomeLines({ kind, error, summary, logs }: Outcome): string[] {
  if (kind === 'skipped') return summary.reason ? [String(summary.reason)] : [];
  if (!error) return logs?.length ? [`Retried after: ${logs[0]}`] : [];
  const where = error.side === 'both' ? 'both sides' : `the ${error.side}`;
  const step = error.annotation ? `, in the step "${error.annotation}"` : '';
  return [
    `On ${where}${step}${error.source ? ` (${error.source})` : ''}: ${error.message} [${error.code}]`,
    error.nextStep + (error.screenshot ? ` See ${error.screenshot} in the run's folder.` : ''),
  ];
}

function intermittentLine({ intermittent, metrics }: TestResult): string | undefined {
  if (!intermittent) return undefined;
  const { candidate, baseline, attempts, verdict } = intermittent;
  const [name = 'lcp'] = intermittent.metrics;
  const { p75, unit = '' } = metrics[name] ?? {};
  const p75s = SIDES.map((side) => formatValue(p75?.[side] ?? null, unit)).join(' → ');
  const weight = verdict === 'worse' ? 'That is beyond chance' : 'That could be chance';
  return `Intermittent: the candidate alone failed or was far slower in ${candidate} of ${attempts} loads, the baseline in ${baseline}. ${weight}. ${labelOf(name)} at p75: ${p75s}.`;
}

function budgetLines({ budgets, metrics }: TestResult): string[] {
  return Object.entries(budgets)
    .filter(([, { verdict }]) => verdict !== 'within')
    .map(([name, { value, limit, verdict }]) => {
      const [shown, allowed] = [value, limit].map((each) =>
        formatValue(each, metrics[name]?.unit ?? ''),
      );
      return `${labelOf(name)} is ${shown}, ${verdict === 'over' ? 'over' : 'perhaps over'} its budget of ${allowed}.`;
    });
}
