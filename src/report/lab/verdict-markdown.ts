import type { LabResult, LabVariant } from '../../verdict/variants/result.ts';
import { inertLine } from '../terminal-text.ts';
import { CRITERION_HEADINGS, criterionCells, labelOf, provenanceOf, reasonFor } from './wording.ts';

/** What the template of verdict.md is filled with. */
export function verdictValues(variant: LabVariant, lab: LabResult): Record<string, string> {
  const { name, result } = variant;
  const rows = (result?.criteria ?? []).map((criterion) =>
    criterionCells(criterion, lab.evidence).map(([text, note]) =>
      plain(note ? `${text} (${note})` : text),
    ),
  );
  const table = [CRITERION_HEADINGS, CRITERION_HEADINGS.map(() => '---'), ...rows]
    .map((cells) => `| ${cells.join(' | ')} |`)
    .join('\n');
  const paragraphs = [
    rows.length > 0 && table,
    result && provenanceOf(result),
    ...lab.criteriaEdits.map(plain),
  ];
  return {
    variant: name,
    verdict: labelOf(variant),
    reason: plain(reasonFor(variant)),
    numbers: paragraphs.filter(Boolean).join('\n\n'),
  };
}

/** A `<` before a space or `=` opens no tag, so criteria stay readable as typed. */
function plain(text: string): string {
  return inertLine(text).replace(/[\\`*[\]|]|<(?![ =])/g, '\\$&');
}
