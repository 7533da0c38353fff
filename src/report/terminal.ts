import { type ChipTag, isFailing, worstFirst } from '../verdict/chips.ts';
import type { Report, TestResult } from '../verdict/report-schema.ts';
import { labelOf } from '../verdict/site-metrics.ts';
import { extentOf, findingsOf, headline, tabledMetrics, testTitle } from './findings.ts';
import { countOf } from './format.ts';
import { metricTable } from './metric-table.ts';
import { type Colors, indented, inertLine, paragraphs } from './terminal-text.ts';

/** In a larger run, a test with nothing to show gets one line. */
const MOST_TESTS_IN_FULL = 6;

export function renderTerminal(report: Report, colors: Colors): string {
  const { meta, summary, tests } = report;
  const paint =
    { passed: colors.green, failed: colors.red }[summary.status as string] ?? colors.yellow;
  const isBrief = (test: TestResult) =>
    tests.length > MOST_TESTS_IN_FULL && test.chips.some(({ tag }) => tag === 'no difference');
  const sorted = worstFirst(tests);
  return paragraphs([
    [
      colors.bold(paint(inertLine(headline(report)))),
      colors.dim(inertLine(`${meta.baseline} → ${meta.candidate}`)),
    ],
    ...sorted.filter((test) => !isBrief(test)).map((test) => testLines(test, colors)),
    sorted.filter(isBrief).map((test) => titleLine(test, colors)),
    meta.warnings.map(({ message, nextStep }) => colors.yellow(`${message} ${nextStep}`)),
  ]);
}

/** What stderr ends with, for scripts that read nothing else. */
export function closingLine({ summary, meta, tests }: Report): string | undefined {
  const errors = meta.errors.map(
    ({ code, message, nextStep }) => `Error ${code}: ${message}\n${nextStep}`,
  );
  const open = tests.filter(({ chips }) => chips.some(({ tag }) => tag === 'inconclusive')).length;
  const last = {
    failed: `FAILED: ${summary.failures.join(', ')}`,
    undecided: summary.exitCode !== 0 && `UNDECIDED: ${countOf(open, 'test')}`,
    interrupted: `Interrupted. The samples so far are in ${meta.runDir}.`,
  }[summary.status as string];
  return [...errors, last].filter(Boolean).join('\n') || undefined;
}

function titleLine(test: TestResult, colors: Colors): string {
  const paint = (tag: ChipTag) =>
    isFailing(tag)
      ? colors.red
      : tag === 'improvement'
        ? colors.green
        : tag === 'inconclusive'
          ? colors.yellow
          : colors.dim;
  const chips = test.chips.map(({ tag }) => paint(tag)(`[${tag}]`));
  const extent = extentOf(test);
  return [
    colors.bold(inertLine(testTitle(test))),
    ...chips,
    ...(extent ? [colors.dim(extent)] : []),
  ].join(' ');
}

function testLines(test: TestResult, colors: Colors): string[] {
  const metrics = tabledMetrics(test).filter(
    ([name, { verdict }]) => !name.startsWith('measure:') || verdict !== 'same',
  );
  const table =
    metrics.length > 0
      ? metricTable(
          metrics.map(([name, metric]) => [labelOf(name), metric]),
          colors,
        )
      : [];
  const body = [...table, ...findingsOf(test).map(inertLine)];
  return [titleLine(test, colors), ...indented(body)];
}
