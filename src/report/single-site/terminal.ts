import { worstAuditedFirst } from '../../verdict/single-site/judge.ts';
import type { LighthouseSummary } from '../../verdict/single-site/profile-schema.ts';
import type { AuditedTest, AuditReport } from '../../verdict/single-site/schema.ts';
import { labelOf } from '../../verdict/site-metrics.ts';
import { diagnosisLines } from '../diagnosis-text.ts';
import { testTitle } from '../findings.ts';
import { countOf, formatValue } from '../format.ts';
import type { Tone } from '../html/parts.ts';
import { type Colors, indented, inert, inertLine, paragraphs, table } from '../terminal-text.ts';
import {
  auditHeadline,
  auditNotes,
  budgetNote,
  MODEL_WRITTEN,
  rangeNote,
  savingsOf,
  siteName,
  toneOfChip,
  toneOfValue,
} from './wording.ts';

/** The rest of a large audit get a line each. */
const MOST_TESTS_IN_FULL = 6;
const MOST_LISTED = 3;

const paintFor = (tone: Tone, { red, yellow, green, dim }: Colors) =>
  ({ bad: red, warn: yellow, good: green, info: dim, neutral: dim })[tone];

export function auditText(report: AuditReport, colors: Colors): string {
  const { meta, summary, aiSummary } = report;
  const tone = summary.status === 'passed' ? 'good' : summary.status === 'failed' ? 'bad' : 'warn';
  const tests = worstAuditedFirst(report.tests);
  const full = (test: AuditedTest) => [
    titleLine(test, colors),
    ...indented([
      ...metricLines(test, colors),
      ...[
        ...auditNotes(test, report),
        ...diagnosisLines(test.diagnosis),
        ...lighthouseLines(test),
        ...accessibilityLines(test),
        ...agentLines(test),
      ].map(inertLine),
    ]),
  ];
  return paragraphs([
    [
      colors.bold(paintFor(tone, colors)(auditHeadline(report))),
      colors.dim(inertLine(siteName(meta.site))),
    ],
    ...tests.slice(0, MOST_TESTS_IN_FULL).map(full),
    tests.slice(MOST_TESTS_IN_FULL).map((test) => titleLine(test, colors)),
    aiSummary ? [colors.bold(MODEL_WRITTEN), ...indented(inert(aiSummary.text).split('\n'))] : [],
    meta.warnings.map(({ message, nextStep }) =>
      colors.yellow(inertLine(`${message} ${nextStep}`)),
    ),
  ]);
}

export function auditClosingLine({ meta, summary }: AuditReport): string | undefined {
  const errors = meta.errors.map(
    ({ code, message, nextStep }) => `Error ${code}: ${message}\n${nextStep}`,
  );
  const last = {
    passed: '',
    failed: `FAILED: ${summary.failures.join(', ')}`,
    'not-measured': errors.length > 0 ? '' : 'No page could be audited.',
    interrupted: `Interrupted. What was audited so far is in ${meta.runDir}.`,
  }[summary.status];
  return [...errors, last].filter(Boolean).join('\n') || undefined;
}

function titleLine(test: AuditedTest, colors: Colors): string {
  const chips = test.chips.map(({ tag }) => paintFor(toneOfChip(tag), colors)(`[${tag}]`));
  const loads = test.loads > 0 ? [colors.dim(countOf(test.loads, 'load'))] : [];
  return [colors.bold(inertLine(testTitle(test))), ...chips, ...loads].join(' ');
}

function metricLines({ metrics }: AuditedTest, colors: Colors): string[] {
  const rows = Object.entries(metrics)
    .filter(([name]) => !name.startsWith('measure:'))
    .map(([name, metric]) => [
      inertLine(labelOf(name)),
      formatValue(metric.value, metric.unit),
      colors.dim(rangeNote(metric)),
      paintFor(
        toneOfValue(metric),
        colors,
      )([metric.rating, budgetNote(metric), metric.reason].filter(Boolean).join('; ')),
    ]);
  return table(rows, 'lrll');
}

function firstFew(lines: string[]): string[] {
  const more = lines.length - MOST_LISTED;
  return indented([...lines.slice(0, MOST_LISTED), ...(more > 0 ? [`and ${more} more`] : [])]);
}

export function opportunityLines({ opportunities }: LighthouseSummary): string[] {
  return opportunities.map((each) => {
    const savings = savingsOf(each);
    const files = each.files.length > 0 ? `: ${each.files.join(', ')}` : '';
    return `${each.title}${savings && ` (saves ${savings})`}${files}`;
  });
}

function lighthouseLines({ lighthouse }: AuditedTest): string[] {
  if (!lighthouse) return [];
  return [
    `Lighthouse score: ${lighthouse.score ?? 'none'}.`,
    ...firstFew(opportunityLines(lighthouse)),
  ];
}

function accessibilityLines({ accessibility }: AuditedTest): string[] {
  if (!accessibility) return [];
  const rules = accessibility.rules.map(
    ({ rule, impact, help, count, elements }) =>
      `${help} (${rule}, ${impact}): ${elements[0]?.element}${count > 1 ? ` and ${count - 1} more` : ''}`,
  );
  return [`Accessibility: ${countOf(accessibility.count, 'violation')}.`, ...firstFew(rules)];
}

function agentLines({ agentReadiness }: AuditedTest): string[] {
  if (agentReadiness.length === 0) return [];
  const warnings = agentReadiness.filter(({ status }) => status === 'warn').map(({ text }) => text);
  return [`Agent readiness: ${countOf(warnings.length, 'warning')}.`, ...indented(warnings)];
}
