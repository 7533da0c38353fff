// The answers of `bisect` and `cost`.
import type { Bisection, Commit } from '../verdict/bisection.ts';
import type { Cost, Costs } from '../verdict/cost.ts';
import type { MetricResult } from '../verdict/metric.ts';
import { labelOf } from '../verdict/site-metrics.ts';
import { testTitle } from './findings.ts';
import { formatChange, formatInterval, formatValue } from './format.ts';
import { metricTable, verdictPhrase } from './metric-table.ts';
import { type Colors, inertLine, table } from './terminal-text.ts';

const MOST_SUSPECTS_SHOWN = 20;

const named = ({ hash, subject }: Commit) => inertLine(`${hash.slice(0, 8)} ${subject}`);
const sized = ({ delta, interval, unit }: MetricResult) =>
  `${formatChange(delta, unit)} (${formatInterval(interval, unit)})`;

export function bisectionText(found: Bisection, colors: Colors): string {
  const { status, whole, direct, suspects, steps } = found;
  const what = inertLine(`${labelOf(found.metric)} of ${testTitle(found.test)}`);
  if (status === 'no-regression') {
    return `${colors.bold('There is no regression to find.')} ${what}: ${sized(whole)}, ${verdictPhrase(whole)}.`;
  }
  const isBorneOut = direct?.verdict === 'worse';
  const answer =
    status === 'found'
      ? 'This commit made it worse:'
      : `The cause is among these ${suspects.length} commits:`;
  const stepRows = steps.map(({ standing, delta, reason, ...commit }) => [
    standing,
    standing === 'good' && delta === null ? 'unchanged' : formatChange(delta, whole.unit),
    named(commit) + (reason ? colors.dim(` (${inertLine(reason)})`) : ''),
  ]);
  return [
    colors.bold(`${what}: ${sized(whole)}. ${answer}`),
    ...suspects.slice(0, MOST_SUSPECTS_SHOWN).map((commit) => `  ${colors.red(named(commit))}`),
    isBorneOut
      ? `Against the commit before: ${sized(direct)}.`
      : 'No single step bore the search out. The change may have come a little at a time.',
    ...found.causes.map(inertLine),
    ...(steps.length > 0 ? ['', colors.dim('Each commit tried, against the good one:')] : []),
    ...table(stepRows, 'lrl').map((line) => `  ${line}`),
    '',
    `Run: ${found.runDir}`,
  ].join('\n');
}

export function costsText({ costs, notMeasured }: Costs, colors: Colors): string {
  if (costs.length === 0) return 'These pages load nothing from another host.';
  const rest =
    notMeasured.length > 0
      ? [inertLine(`Lighter, and not measured: ${notMeasured.join(', ')}.`)]
      : [];
  return [...costs.map((cost) => costLines(cost, colors).join('\n')), ...rest].join('\n\n');
}

function costLines({ patterns, tests, runDir }: Cost, colors: Colors): string[] {
  const lines = tests.flatMap(({ metrics, looksDifferent, neededBecause, ...test }) => {
    const title = (answer: string) =>
      colors.bold(inertLine(`${patterns.join(', ')}, for ${testTitle(test)}: ${answer}`));
    if (neededBecause)
      return [title('the page does not work without it.'), `  ${inertLine(neededBecause)}`];
    const labelled = Object.entries(metrics).map(([name, metric]): [string, MetricResult] => [
      labelOf(name),
      metric,
    ]);
    const harms = labelled
      .filter(([, { decides, verdict }]) => decides && verdict === 'worse')
      .map(([label, { delta, unit }]) => `${label} ${formatChange(delta, unit)}`);
    const weight = formatValue(metrics.totalBytes?.delta ?? null, 'bytes');
    return [
      title(`${harms.join(', ') || 'no cost in time was shown'}; ${weight}.`),
      ...metricTable(labelled, colors, ['without', 'with']).map((line) => `  ${line}`),
      ...(looksDifferent ? [colors.yellow('  The page looks different without it.')] : []),
    ];
  });
  return [...lines, `  Run: ${runDir}`];
}
