import type { Integrity, Leaderboard } from '../../verdict/gates/leaderboard.ts';
import { labelOf } from '../../verdict/site-metrics.ts';
import { countOf, formatValue } from '../format.ts';
import { type Colors, inert, table } from '../terminal-text.ts';
import { effectPhrases, failedGates } from './grade-text.ts';

const MOST_FINDINGS = 40;

export function leaderboardText({ trials, alpha, bar }: Leaderboard, colors: Colors): string {
  if (trials.length === 0) {
    return 'There are no trials yet. Register one with `cwv-harness new --name 0001-slug`.';
  }
  const rows = trials.map((trial) => {
    const { number, experiment, kind, objective, effect, outcome, gates, clearsBar } = trial;
    const failed = failedGates(trial);
    const paint = failed.length > 0 ? colors.red : gates.length > 0 ? colors.green : colors.dim;
    return [
      String(number),
      experiment,
      kind,
      labelOf(objective.metric),
      ...effectPhrases(effect),
      formatValue(effect?.pValue ?? null, ''),
      paint(outcome),
      clearsBar === null ? '–' : clearsBar ? 'clears' : 'misses',
      failed.join(', '),
    ];
  });
  const header = [
    '#',
    'Experiment',
    'Kind',
    'Metric',
    'Effect',
    'Interval',
    'p',
    'Outcome',
    "Today's bar",
    'Failed gates',
  ];
  return [
    ...table([header.map((cell) => colors.dim(cell)), ...rows], 'rlllrlrlll'),
    '',
    `Today's bar is ${formatValue(bar, '')}: ${alpha} divided by ${countOf(trials.length, 'trial')}.`,
  ].join('\n');
}

export function integrityText(result: Integrity, colors: Colors): string {
  const { ok, trials, recomputed, restored, findings } = result;
  const worstFirst = findings.toSorted((a, b) => a.severity.localeCompare(b.severity));
  const lines = worstFirst.slice(0, MOST_FINDINGS).map(({ severity, code, message, nextStep }) => {
    const mark = severity === 'fail' ? colors.red(`fail ${code}`) : colors.yellow(`note ${code}`);
    return `${mark}: ${inert(message)}\n  ${colors.dim(inert(nextStep))}`;
  });
  const more = findings.length - lines.length;
  const isLost = findings.some(({ code }) => /^LEDGER_(EDITED|TRUNCATED|RECORD_LOST)$/.test(code));
  return [
    ...(restored > 0 ? [`Put back ${countOf(restored, 'record')}.`] : []),
    ...lines,
    ...(more > 0 ? [`${countOf(more, 'more finding')}: see --json.`] : []),
    ...(isLost
      ? ['`cwv-harness verify-integrity --restore` puts back the records it has copies of.']
      : []),
    ...(ok
      ? [
          `${colors.green('The record is intact:')} ${countOf(trials, 'trial')}${recomputed > 0 ? `, ${recomputed} graded again from raw samples` : ''}.`,
        ]
      : []),
  ].join('\n');
}
