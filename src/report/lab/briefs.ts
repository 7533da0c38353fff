import type { CommandComparison } from '../../verdict/variants/command-comparison.ts';
import type { LabResult } from '../../verdict/variants/result.ts';
import { type Brief, effectLine } from '../briefs/brief.ts';
import { conclusion } from './comparison-text.ts';
import { criterionCells, headlineOf, labelOf, reasonFor } from './wording.ts';

export function commandsBrief(comparison: CommandComparison): Brief {
  const { winner, commands, unjudgedMetrics, samplesPath } = comparison;
  const failures = commands.flatMap(({ id, failure }) => (failure ? { id, ...failure } : []));
  const hasMoved = (verdict: string) => Number(verdict === 'better' || verdict === 'worse');
  const effects = commands
    .flatMap(({ id, metrics }) => Object.entries(metrics).map((entry) => [id, ...entry] as const))
    .sort((a, b) => hasMoved(b[2].verdict) - hasMoved(a[2].verdict))
    .map(([id, name, metric]) => effectLine(`${id} against A`, name, metric));
  return {
    verdict: failures.length > 0 ? 'failure' : winner ? 'winner' : 'inconclusive',
    summary: conclusion(comparison),
    effects,
    findings: [
      ...failures.map(({ id, message }) => `${id}: ${message}`),
      unjudgedMetrics.length > 0
        ? `Printed, but not named in higher or lower: ${unjudgedMetrics.join(', ')}`
        : '',
    ],
    nextStep:
      failures[0]?.nextStep ??
      'Report each effect with its interval. To try more variants, file a lab, which counts them.',
    files: [samplesPath],
  };
}

export function labBrief(lab: LabResult): Brief {
  const edits = lab.criteriaEdits.length > 0 && 'Edits to the frozen criteria are ignored.';
  const winnerFirst = lab.variants.toSorted(
    (a, b) => Number(b.name === lab.winner) - Number(a.name === lab.winner),
  );
  return {
    verdict: lab.outcome,
    summary: `${headlineOf(lab)} Variants measured so far: ${lab.tried}. ${edits || ''}`,
    effects: winnerFirst.flatMap(({ name, result }) =>
      (result?.criteria ?? []).map((each) => {
        const [margin, interval] = criterionCells(each, lab.evidence).at(-1) ?? [];
        return `${name}: \`${each.criterion}\` ${each.status}, by a margin of ${margin} (${interval})`;
      }),
    ),
    findings: winnerFirst.map((each) => `${each.name} ${labelOf(each)}: ${reasonFor(each)}`),
    nextStep: lab.nextSteps.join(' '),
    files: [lab.frozenAt ? lab.reportPath : lab.path],
  };
}

export function scaffoldBrief(made: {
  path: string;
  variants: { name: string; script: string }[];
}): Brief {
  return {
    verdict: 'done',
    summary: `Made ${made.variants.map(({ name }) => name).join(', ')}.`,
    nextStep:
      "Check hypothesis.md and each variant's artifact/run.sh, then call lab_run, which freezes the criteria.",
    files: [made.path],
  };
}
