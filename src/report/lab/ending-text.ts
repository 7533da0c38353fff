import { join, relative } from 'node:path';
import type { LabResult } from '../../verdict/variants/result.ts';
import { countOf } from '../format.ts';
import { type Colors, inertLine, table } from '../terminal-text.ts';
import { headlineOf, labelOf, reasonFor } from './wording.ts';

/** The outcome, a line for each variant, the next steps and, given `cwd`, the report's path. */
export function labEnding(lab: LabResult, colors: Colors, cwd?: string): string {
  const paints: Record<string, (text: string) => string> = {
    PASS: colors.green,
    FAIL: colors.red,
    CONCERNS: colors.yellow,
  };
  const rows = lab.variants.map((variant) => [
    `  ${variant.name}`,
    (paints[labelOf(variant)] ?? colors.dim)(labelOf(variant)),
    inertLine(reasonFor(variant)),
  ]);
  const edits = lab.criteriaEdits.length;
  const editNote = `The criteria were edited ${countOf(edits, 'time')} after they froze. Verdicts use the frozen ones: ${lab.criteria.join('; ')}`;
  return [
    colors.bold(inertLine(headlineOf(lab))),
    ...table(rows, 'lll'),
    ...(edits > 0 ? [colors.yellow(inertLine(editNote))] : []),
    '',
    ...lab.nextSteps.map((step) => `Next: ${inertLine(step)}`),
    ...(cwd ? [`Report: ${inertLine(relative(cwd, lab.reportPath))}`] : []),
  ].join('\n');
}

/** What `lab new` or `lab add` made, and the files to fill in. */
export function scaffoldText(
  { path, variants }: { path: string; variants: { name: string; script: string }[] },
  cwd: string,
  documents: string[] = [],
): string {
  const files = [...documents.map((file) => join(path, file)), ...variants.map((v) => v.script)];
  return [
    `Made ${variants.map(({ name }) => name).join(', ')} in ${relative(cwd, path) || '.'}`,
    'Check these files, then measure with `cwv-harness lab run`:',
    ...files.map((file) => `  ${relative(cwd, file)}`),
  ]
    .map(inertLine)
    .join('\n');
}
