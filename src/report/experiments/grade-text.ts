import type {
  Effect,
  Gate,
  Grade,
  Objective,
  SelftestResult,
  TrialResult,
} from '../../verdict/gates/grade-schema.ts';
import { effectUnit } from '../../verdict/gates/objective.ts';
import { labelOf } from '../../verdict/site-metrics.ts';
import { countOf, formatChange, formatInterval, formatValue } from '../format.ts';
import { type Colors, inertLine, table } from '../terminal-text.ts';

const MOST_FINDINGS = 6;
const MOST_PAGES = 12;

export function registrationText(
  registration: {
    name: string;
    hypothesis: string;
    objective: Objective;
    targetPages: string[];
    baselineCommit: string;
    rounds: number;
  },
  { file, bar, loads }: { file: string; bar: number; loads: number },
): string {
  const { name, hypothesis, objective, targetPages, baselineCommit, rounds } = registration;
  const least = formatValue(objective.smallestEffect, effectUnit(objective.metric));
  const rows = [
    ['Hypothesis', hypothesis],
    ['Objective', `${labelOf(objective.metric)} falls by ${least} or more`],
    ['Targets', targetPages.join(', ')],
    ['Baseline', baselineCommit.slice(0, 10)],
    ['Rounds', `${rounds}, for a bar of ${formatValue(bar, '')} (${loads} loads)`],
  ];
  return [
    `Registered ${inertLine(file)}`,
    ...table(
      rows.map((row) => ['', ...row.map(inertLine)]),
      'lll',
    ),
    '',
    `Make the change, then run: cwv-harness run --experiment ${name.slice(0, 4)}`,
  ].join('\n');
}

export function gradeText(result: TrialResult, colors: Colors): string {
  const { outcome, experiment, number, bar, kind } = result;
  const paint = failedGates(result).length > 0 ? colors.red : colors.green;
  const verdict = `cwv-harness verdict --experiment ${experiment.slice(0, 4)} --i-accept-the-cost`;
  return [
    `${colors.bold(paint(outcome))} ${experiment} (${kind}, trial ${number}, bar ${formatValue(bar, '')})`,
    ...findingLines(result, colors),
    ...(outcome === 'PROMOTE' ? ['', `Before it ships: ${verdict}`] : []),
  ].join('\n');
}

export function selftestText(result: SelftestResult, colors: Colors): string {
  const headline = result.ok
    ? `${colors.green('The harness is fair:')} a build has no edge over itself, and trips no gate.`
    : `${colors.red('The harness is at fault:')} both sides were the same build.`;
  const advice = 'Trust no trial until this passes. Quieten the machine, or steady the page.';
  const faults = result.ok ? [] : ['', ...result.faults.map(inertLine), advice];
  return [headline, ...findingLines(result, colors), ...faults].join('\n');
}

export const failedGates = ({ gates }: { gates: Pick<Gate, 'name' | 'status'>[] }): string[] =>
  gates.filter(({ status }) => status === 'fail').map(({ name }) => name);

export function gatesSentence(grade: Pick<Grade, 'gates'>): string {
  const failed = failedGates(grade);
  return failed.length > 0 ? `Failed gates: ${failed.join(', ')}.` : 'No gate failed.';
}

export function effectPhrases(effect: Effect | null): [value: string, interval: string] {
  const { value = null, interval = null, unit = '' } = effect ?? {};
  return [formatChange(value, unit), formatInterval(interval, unit)];
}

/** `LCP -12% (-15% to -9%)` */
export function effectOf({ objective, effect }: Pick<Grade, 'objective' | 'effect'>): string {
  const [value, interval] = effectPhrases(effect);
  return `${labelOf(objective.metric)} ${value}${effect?.interval ? ` (${interval})` : ''}`;
}

function findingLines(
  { objective, effect, pages, gates }: TrialResult | SelftestResult,
  colors: Colors,
) {
  const byPage = pages
    .slice(0, MOST_PAGES)
    .map(({ page, value }) => ['', inertLine(page), formatChange(value, effect?.unit ?? '')]);
  const paints = { pass: colors.green, fail: colors.red, skipped: colors.dim };
  const rows = gates.flatMap(({ name, group, status, evidence }, index) => {
    const more = evidence.length - MOST_FINDINGS;
    const [first = '', ...rest] = evidence.slice(0, MOST_FINDINGS).map(inertLine);
    if (more > 0) rest.push(`${countOf(more, 'more finding')}: see --json.`);
    const heading = gates[index - 1]?.group === group ? '' : group;
    return [
      [heading, paints[status](status), name, status === 'fail' ? first : colors.dim(first)],
      ...rest.map((line) => ['', '', '', line]),
    ];
  });
  return [
    effectOf({ objective, effect }),
    ...(pages.length > 1 ? table(byPage, 'llr') : []),
    '',
    ...table(rows, 'llll'),
  ];
}
