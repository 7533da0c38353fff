// A comparison as a pull request shows it: what changed and why comes first, the rest is folded.
import { SIDES } from '../config/sides.ts';
import type { Problem } from '../system/errors.ts';
import { type ChipTag, isFailing, worstFirst } from '../verdict/chips.ts';
import type { MetricResult } from '../verdict/metric.ts';
import type { Report, TestResult } from '../verdict/report-schema.ts';
import { labelOf } from '../verdict/site-metrics.ts';
import { extentOf, findingsOf, headline, tabledMetrics, testTitle } from './findings.ts';
import { countOf, formatChange, formatInterval, formatValue } from './format.ts';
import { fenced, plain } from './markdown-text.ts';
import { verdictPhrase } from './metric-table.ts';

export interface MarkdownOptions {
  /** Where the full report can be had. */
  reportUrl?: string;
  /** Tests that do not fit get one line, or are only counted. The worst are the last to go. */
  maxBytes?: number;
  /** Tells this comparison from others on the same page. */
  title?: string;
}

/** A job summary may hold 1 MiB. */
const USUAL_MAX_BYTES = 1_000_000;
/** For the tags of a fold and the count of what was left out. */
const SPARE_BYTES = 400;
const MOST_TESTS_OPEN = 10;
const MOST_FINDINGS = 12;
const MOST_PROBLEMS = 3;
const GOOD_NEWS: ChipTag[] = ['improvement', 'accessibility fixed', 'new'];

const ICONS: Record<Report['summary']['status'], string> = {
  passed: '✅',
  undecided: '❔',
  failed: '❌',
  'not-measured': '⚠️',
  interrupted: '⚠️',
};

export function renderMarkdown(report: Report, options: MarkdownOptions = {}): string {
  const opening = openingOf(report, options);
  const room = (options.maxBytes ?? USUAL_MAX_BYTES) - sizeOf(opening) - SPARE_BYTES;
  const sorted = worstFirst(report.tests);
  const changed = sorted.filter(hasChanged);

  const open = fitting(
    changed.slice(0, MOST_TESTS_OPEN),
    (test) => sectionOf(test, 'what moved'),
    room,
  );
  const rest = [...changed.slice(open.length), ...sorted.filter((test) => !hasChanged(test))];
  const moreChanged = changed.length - open.length;
  const label = [
    countOf(rest.length, open.length > 0 ? 'other test' : 'test'),
    moreChanged > 0 ? `${moreChanged} with changes` : '',
  ].filter(Boolean);
  const body = foldedBody(rest, room - sizeOf(open.join('\n\n')));
  const folded =
    rest.length > 0
      ? [`<details>\n<summary>${label.join(', ')}</summary>`, body, '</details>']
      : [];
  return [opening, ...open, ...folded].join('\n\n');
}

/** For a run that never began. It must replace the verdict on the commit before. */
export function renderProblemMarkdown(problem: Problem, { title }: MarkdownOptions = {}): string {
  return `${headingOf('not-measured', 'Could not measure.', title)}\n\n${problemBlock(problem)}`;
}

const sizeOf = (block: string) => Buffer.byteLength(block) + 2;

const hasChanged = ({ chips }: TestResult) =>
  chips.some(({ tag }) => isFailing(tag) || GOOD_NEWS.includes(tag));

const hasMoved = ({ verdict }: MetricResult) => verdict === 'worse' || verdict === 'better';

const headingOf = (status: keyof typeof ICONS, answer: string, title = 'cwv-harness') =>
  `## ${ICONS[status]} ${plain(title)}: ${plain(answer)}`;

const problemBlock = ({ code, message, nextStep }: Problem) =>
  `${fenced(`${code}: ${message}`)}\n\n${plain(`Next: ${nextStep}`)}`;

function openingOf(report: Report, { reportUrl, title }: MarkdownOptions): string {
  const { meta, summary, tests } = report;
  const [baseline, candidate] = SIDES.map((side) => {
    const { commit } = meta.revisions[side];
    const name = meta[side] === '.' ? 'the working tree' : meta[side];
    if (!commit) return plain(name);
    const hash = `\`${commit.slice(0, 7)}\``;
    return plain(commit.startsWith(name) ? hash : `${name} at ${hash}`);
  });
  const facts = [
    `From ${baseline} to ${candidate}`,
    countOf(tests.length, 'test'),
    reportUrl && `[Full report](<${new URL(reportUrl).href.replace(/[<>]/g, encodeURIComponent)}>)`,
  ];
  const unshown = meta.errors.length - MOST_PROBLEMS;
  return [
    headingOf(summary.status, headline(report), title),
    facts.filter(Boolean).join(' · '),
    ...meta.errors.slice(0, MOST_PROBLEMS).map(problemBlock),
    ...(unshown > 0 ? [`The full report has ${countOf(unshown, 'more error')}.`] : []),
    ...meta.warnings.map(({ message, nextStep }) => `> ${plain(`${message} ${nextStep}`)}`),
  ].join('\n\n');
}

/** As many of the first tests as fit. */
function fitting(tests: TestResult[], render: (test: TestResult) => string, room: number) {
  const blocks: string[] = [];
  let left = room;
  for (const test of tests) {
    const block = render(test);
    left -= sizeOf(block);
    if (left < 0) break;
    blocks.push(block);
  }
  return blocks;
}

function foldedBody(tests: TestResult[], room: number): string {
  const sections = fitting(tests, (test) => sectionOf(test, 'all'), room);
  if (sections.length === tests.length) return sections.join('\n\n');
  const lines = fitting(tests, lineOf, room);
  const unshown = tests.length - lines.length;
  if (unshown > 0) lines.push(`\nThe full report has ${countOf(unshown, 'more test')}.`);
  return lines.join('\n');
}

const titleOf = (test: TestResult) =>
  [plain(testTitle(test)), test.chips.map(({ tag }) => tag).join(', ')].filter(Boolean).join(': ');

function lineOf(test: TestResult): string {
  const changes = Object.entries(test.metrics)
    .filter(([, metric]) => metric.decides && hasMoved(metric))
    .map(([name, { delta, unit }]) => `${plain(labelOf(name))} ${formatChange(delta, unit)}`);
  return `- ${titleOf(test)}${changes.length > 0 ? ` (${changes.join(', ')})` : ''}`;
}

function sectionOf(test: TestResult, shown: 'all' | 'what moved'): string {
  const metrics = tabledMetrics(test).filter(([name, metric]) =>
    shown === 'all' ? !name.startsWith('measure:') || metric.verdict !== 'same' : hasMoved(metric),
  );
  const findings = findingsOf(test);
  const unshown = findings.splice(MOST_FINDINGS).length;
  if (unshown > 0) findings.push(`The full report has ${unshown} more.`);
  const extent = extentOf(test);
  return [
    `### ${titleOf(test)}${extent ? ` (${extent})` : ''}`,
    metrics.length > 0 && tableOf(metrics),
    findings.map((finding) => `- ${plain(finding)}`).join('\n'),
  ]
    .filter(Boolean)
    .join('\n\n');
}

function tableOf(metrics: [string, MetricResult][]): string {
  const rows = metrics.map(([name, metric]) => {
    const { unit, decides } = metric;
    const stress = (text: string) => (decides && hasMoved(metric) ? `**${text}**` : text);
    return [
      plain(labelOf(name)),
      formatValue(metric.baseline, unit),
      formatValue(metric.candidate, unit),
      stress(formatChange(metric.delta, unit)),
      formatInterval(metric.interval, unit),
      stress(plain(verdictPhrase(metric))) +
        (hasMoved(metric) && !decides ? ' (does not decide)' : ''),
    ];
  });
  return [
    ['Metric', 'Baseline', 'Candidate', 'Change', 'Interval', 'Verdict'],
    [':--', '--:', '--:', '--:', ':--', ':--'],
    ...rows,
  ]
    .map((cells) => `| ${cells.join(' | ')} |`)
    .join('\n');
}
