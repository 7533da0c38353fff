import type { MetricResult } from '../verdict/metric.ts';
import { formatChange, formatInterval, formatValue } from './format.ts';
import { type Colors, inertLine, table } from './terminal-text.ts';

/** A verdict in words. An undecided one says what it has ruled out. */
export function verdictPhrase({
  verdict,
  ruledOut,
  unit,
  reason,
  interval,
  higherIsBetter,
  delta,
  threshold,
}: MetricResult): string {
  if (verdict === 'missing') return reason ? `missing: ${reason}` : verdict;
  if (verdict !== 'undecided') return verdict;
  if (ruledOut === null || !interval) return 'undecided: too few rounds';
  if (ruledOut === 0) return 'undecided: any regression ruled out';
  const loss = (higherIsBetter ? -1 : 1) * (delta ?? 0);
  const leansWorse =
    (higherIsBetter ? interval[1] < 0 : interval[0] > 0) || loss > (threshold || Infinity);
  const found = leansWorse ? 'leans worse' : 'no regression found';
  return `undecided: ${found}; more than ${formatValue(ruledOut, unit)} ruled out`;
}

/** Both values, the change, its interval and the verdict, a line for each labelled metric. */
export function metricTable(
  metrics: [label: string, MetricResult][],
  colors: Colors,
  sides = ['baseline', 'candidate'],
): string[] {
  const paints = { worse: colors.red, better: colors.green, undecided: colors.yellow };
  const rows = metrics.map(([label, metric]) => {
    const paint = metric.decides ? paints[metric.verdict as keyof typeof paints] : undefined;
    const isMoved = metric.verdict === 'worse' || metric.verdict === 'better';
    const note = isMoved && !metric.decides ? ' (does not decide)' : '';
    return [
      inertLine(label),
      formatValue(metric.baseline, metric.unit),
      formatValue(metric.candidate, metric.unit),
      (paint ?? String)(formatChange(metric.delta, metric.unit)),
      formatInterval(metric.ruledOut === null ? null : metric.interval, metric.unit),
      (paint ?? colors.dim)(inertLine(verdictPhrase(metric)) + note),
    ];
  });
  const heading = ['', ...sides, 'change', 'interval', 'verdict'];
  return table([heading.map((cell) => colors.dim(cell)), ...rows], 'lrrrll');
}
