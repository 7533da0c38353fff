import type { PairedValues } from '../../verdict/metric.ts';
import type { CriterionResult } from '../../verdict/variants/criterion-result.ts';
import type { LabVariant } from '../../verdict/variants/result.ts';
import { countOf, formatValue } from '../format.ts';
import { fileLink, html, type Markup } from '../html/markup.ts';
import {
  chip,
  codeBlock,
  dataTable,
  disclosure,
  metricTableHtml,
  type Tone,
} from '../html/parts.ts';
import { intervalPlot, samplesPlot } from '../html/plots.ts';
import { inert } from '../terminal-text.ts';
import { CRITERION_HEADINGS, criterionCells, labelOf, provenanceOf, reasonFor } from './wording.ts';

export interface ShownFile {
  /** Relative to the lab's folder. */
  path: string;
  bytes: number;
  /** Null for a binary or private file. */
  text: string | null;
  /** Only the end is shown. */
  isCut: boolean;
}

export interface VariantFiles {
  /** The script comes first. */
  files: ShownFile[];
  filesLeftOut: number;
  pairs: Record<string, PairedValues>;
}

const TONES: Record<string, Tone> = {
  PASS: 'good',
  holds: 'good',
  FAIL: 'bad',
  fails: 'bad',
  CONCERNS: 'warn',
  undecided: 'warn',
};

export const verdictChip = (label: string) => chip(label, TONES[label] ?? 'neutral');

export function variantSection(
  variant: LabVariant,
  evidence: string,
  shown?: VariantFiles,
): Markup {
  const { name, title, result } = variant;
  const { files = [], filesLeftOut = 0, pairs = {} } = shown ?? {};
  const metrics = Object.entries(result?.metrics ?? {});
  const sides: [string, string] = [result?.baseline ?? '', name];
  const plots = metrics.map(([metric, { unit }]) =>
    samplesPlot(metric, pairs[metric] ?? [], { unit, step: evidence, sides }),
  );
  const hasCriteria = result && result.criteria.length > 0;
  return html`<section class="card" id="${name}">
<h2>${name}${title && `: ${title}`} ${verdictChip(labelOf(variant))}</h2>
${(!hasCriteria || result.blockedBy) && html`<p>${inert(reasonFor(variant))} ${result?.failure?.nextStep}</p>`}
${hasCriteria && criteriaTable(name, result.criteria, evidence)}
${result && html`<p class="muted">${provenanceOf(result)}</p>`}
${
  metrics.length > 0 &&
  html`<h3>Against ${sides[0]}</h3>${metricTableHtml(metrics, sides)}<div class="grid">${plots}</div>`
}
<h3>Files</h3>
${files.map((file, index) => fileView(file, index === 0))}
${filesLeftOut > 0 && html`<p class="muted">And ${countOf(filesLeftOut, 'more file')}.</p>`}
</section>`;
}

function criteriaTable(name: string, criteria: CriterionResult[], evidence: string): Markup {
  const columns = [
    ...CRITERION_HEADINGS.map((heading, index) => ({ heading, isNumber: index > 1 })),
    { heading: 'Margin, against the limit' },
  ];
  const rows = criteria.map((criterion) => {
    const { status, margin, interval, unit } = criterion;
    const numbers = criterionCells(criterion, evidence).slice(2);
    const tone = TONES[status] ?? 'neutral';
    return [
      html`<code class="criterion">${criterion.criterion}</code>`,
      verdictChip(status),
      ...numbers.map(([text, note]) => html`${text}<small>${note}</small>`),
      interval && intervalPlot({ estimate: margin, interval, threshold: 0, unit, tone }),
    ];
  });
  return dataTable(`Criteria for ${name}`, columns, rows);
}

function fileView({ path, bytes, text, isCut }: ShownFile, open: boolean): Markup {
  const link = html`<a href="${fileLink(path)}">Open the file</a>`;
  const note = text === null ? 'Its content is not shown.' : isCut && 'Only its end is shown.';
  return disclosure(
    html`<code>${path}</code> <span class="muted">${formatValue(bytes, 'bytes')}</span>`,
    html`${note && html`<p class="muted">${note} ${link}</p>`}${text !== null && codeBlock(inert(text.replaceAll('\t', '  ')))}`,
    { open },
  );
}
