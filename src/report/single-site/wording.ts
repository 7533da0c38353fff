// An audit in plain sentences, for the terminal and the page. They hold text from the site.
import { hasAuditChip, isFailingAudit, needsImprovement } from '../../verdict/single-site/judge.ts';
import type { LighthouseSummary } from '../../verdict/single-site/profile-schema.ts';
import type {
  AuditChip,
  AuditedTest,
  AuditMetric,
  AuditReport,
} from '../../verdict/single-site/schema.ts';
import { testTitle } from '../findings.ts';
import { countOf, formatValue } from '../format.ts';
import type { Tone } from '../html/parts.ts';

export const MODEL_WRITTEN = 'Written by a model from the numbers alone. Check it against them.';

export const siteName = (label: string) => (label === '.' ? 'the working tree' : label);

export function auditHeadline({ summary, tests }: AuditReport): string {
  if (summary.status === 'interrupted') return 'Interrupted. This is what was audited so far.';
  if (summary.status === 'not-measured') return 'Could not audit.';
  const slow = tests.filter((test) => hasAuditChip(test, 'needs improvement')).length;
  const timed = tests.filter(({ loads }) => loads > 0).length;
  const speed =
    slow > 0
      ? ` Speed needs improvement in ${slow} of ${countOf(timed, 'test')}.`
      : ' Every vital that was measured is good.';
  const verdict =
    summary.status === 'failed' ? `Failed: ${summary.failures.join(', ')}.` : 'Passed.';
  return verdict + (timed > 0 ? speed : '');
}

export function toneOfChip(tag: AuditChip): Tone {
  if (isFailingAudit(tag)) return 'bad';
  return tag === 'needs improvement' || tag === 'flaky' ? 'warn' : 'neutral';
}

export function toneOfValue(metric: AuditMetric): Tone {
  if (metric.rating === 'poor') return 'bad';
  if (needsImprovement(metric)) return 'warn';
  return metric.rating ? 'good' : 'neutral';
}

export function budgetNote({ budget, unit }: AuditMetric): string {
  if (!budget) return '';
  return `${budget.isOver ? 'over' : 'within'} its budget of ${formatValue(budget.limit, unit)}`;
}

export function rangeNote({ range, unit }: AuditMetric): string {
  const [least, most] = (range ?? []).map((end) => formatValue(end, unit));
  return least === most ? '' : `${least} to ${most}`;
}

export function savingsOf({ savingsMs, savingsBytes }: LighthouseSummary['opportunities'][number]) {
  const savings = [
    savingsMs > 0 && formatValue(savingsMs, 'ms'),
    savingsBytes > 0 && formatValue(savingsBytes, 'bytes'),
  ];
  return savings.filter(Boolean).join(', ');
}

/** What went wrong or was left out, and what else a reader of this test's numbers should know. */
export function auditNotes(test: AuditedTest, { tests }: AuditReport): string[] {
  const first = tests.find(({ id }) => id === test.duplicateOf);
  const outcomes = test.outcomes.flatMap(({ stage, reason, error }) => {
    if (!error) return reason ?? [];
    const where = [error.annotation && `in the step "${error.annotation}"`, error.source];
    const place = where.some(Boolean) ? ` (${where.filter(Boolean).join(', ')})` : '';
    const lead = stage === 'lighthouse' ? 'There is no Lighthouse score. ' : '';
    const picture = error.screenshot ? ` See ${error.screenshot} in the run's folder.` : '';
    return [`${lead}${error.message}${place} [${error.code}]`, error.nextStep + picture];
  });
  return [
    ...outcomes,
    ...(test.redirectedTo ? [`The page redirected to ${test.redirectedTo}.`] : []),
    ...(first ? [`It covers the same page as ${testTitle(first)}.`] : []),
  ];
}
