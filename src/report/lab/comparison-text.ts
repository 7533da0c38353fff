import type { MetricResult } from '../../verdict/metric.ts';
import type {
  CommandComparison,
  ComparedCommand,
} from '../../verdict/variants/command-comparison.ts';
import { countOf, formatChange } from '../format.ts';
import { metricTable } from '../metric-table.ts';
import { type Colors, inertLine } from '../terminal-text.ts';

export function comparisonText(comparison: CommandComparison, colors: Colors): string {
  const { commands, unjudgedMetrics } = comparison;
  const lines = commands.flatMap((command) => commandLines(command, colors));
  if (unjudgedMetrics.length > 0) {
    const names = inertLine(unjudgedMetrics.join(', '));
    lines.push(`Printed but not judged: ${names}. Name them in --higher or --lower.`);
  }
  return [...lines, colors.bold(inertLine(conclusion(comparison)))].join('\n');
}

/** The last line on stderr of a comparison that fails. */
export function comparisonFailure({ commands }: CommandComparison): string {
  const failed = commands.filter(({ failure }) => failure).length;
  const worse = commands.filter(({ verdict }) => ['worse', 'mixed'].includes(verdict)).length;
  return failed > 0
    ? `FAILED: ${countOf(failed, 'command')} failed`
    : `FAILED: ${countOf(worse, 'command is', 'commands are')} worse`;
}

function commandLines({ id, command, verdict, failure, metrics }: ComparedCommand, colors: Colors) {
  const rounds = Math.max(0, ...Object.values(metrics).map((metric) => metric.rounds));
  const note = verdict === 'baseline' ? 'baseline' : rounds > 0 && countOf(rounds, 'round');
  const details = failure
    ? [colors.red(`failed: ${inertLine(failure.message)}`), inertLine(failure.nextStep)]
    : rounds > 0
      ? metricTable(Object.entries(metrics), colors)
      : [];
  return [
    `${colors.bold(id)}  ${inertLine(command)}${note ? colors.dim(`  (${note})`) : ''}`,
    ...details.map((line) => `   ${line}`),
    '',
  ];
}

export function conclusion({ winner, commands: [baseline, ...others] }: CommandComparison): string {
  if (baseline?.failure) return 'Nothing was compared: the baseline failed.';
  const findings = others.map(({ id, verdict, metrics }) => {
    if (verdict === 'failed') return `${id} failed`;
    if (verdict === 'same') return `${id} is the same as A`;
    if (verdict === 'undecided') return `${id} cannot be told from A`;
    const moved = Object.entries(metrics)
      .filter(([, metric]) => metric.verdict === 'better' || metric.verdict === 'worse')
      .map(([name, metric]) => `${name} ${changeWithShare(metric)}`);
    return `${id} is ${verdict === 'mixed' ? 'a trade-off' : verdict}: ${moved.join(', ')}`;
  });
  return `${winner ? `${winner} wins` : 'No clear winner'}. ${findings.join('. ')}.`;
}

function changeWithShare({ delta, baseline, unit }: MetricResult): string {
  const change = formatChange(delta, unit);
  if (!delta || !baseline) return change;
  return `${change} (${formatChange((100 * delta) / Math.abs(baseline), '%')})`;
}
