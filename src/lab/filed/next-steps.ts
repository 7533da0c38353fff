import { relative } from 'node:path';
import { shellWord } from '../../system/shell.ts';
import type { CriterionResult } from '../../verdict/variants/criterion-result.ts';
import type { LabResult } from '../../verdict/variants/result.ts';

const MOST_STEPS = 3;

/** One to three things to do now, the most useful first. */
export function nextSteps(lab: Omit<LabResult, 'nextSteps'>, cwd: string): string[] {
  const quoted = shellWord(relative(cwd, lab.path) || '.');
  const command = (name: string) => `cwv-harness lab ${name} ${quoted}`;
  if (lab.criteria.length === 0) {
    return ['Write the criteria in hypothesis.md.', `Measure: ${command('run')}`];
  }
  if (lab.outcome === 'unfinished') return [`Measure what is left: ${command('run')}`];

  const steps = lab.winner ? [`Adopt ${[lab.winner, ...lab.tiedWith].join(' or ')}.`] : [];
  for (const { name, result } of lab.variants) {
    if (result?.failure) {
      steps.push(`${name}: ${result.failure.nextStep} Then: ${command('run')} --again ${name}`);
    }
  }
  for (const { name, result } of lab.variants) {
    if (result?.verdict !== 'CONCERNS' || result.isReference) continue;
    const open = result.criteria.find(({ status }) => status === 'undecided');
    if (open && !result.blockedBy) steps.push(`${name}: ${howToSettle(open, lab.evidence)}`);
  }
  if (steps.length === 0 || lab.mode === 'iterate') {
    steps.push(`Try another variant: ${command('add')}`);
  }
  return steps.slice(0, MOST_STEPS);
}

function howToSettle(open: CriterionResult, evidence: LabResult['evidence']): string {
  const { criterion, margin, interval, count } = open;
  const more =
    evidence === 'case'
      ? 'Add cases, and run again.'
      : 'Set `maxRounds` higher in hypothesis.md, and run again.';
  if (!interval) return `too few ${evidence}s to judge \`${criterion}\`. ${more}`;
  if (margin <= 0) return `\`${criterion}\` is not met as measured. Improve the variant first.`;
  // An interval narrows with the square root of the evidence.
  const needed = Math.ceil(1.2 * count * ((margin - interval[0]) / margin) ** 2);
  return `roughly ${Number(needed.toPrecision(2))} ${evidence}s could settle \`${criterion}\`. ${more}`;
}
