import type { LabResult } from '../../verdict/variants/result.ts';
import { countOf } from '../format.ts';
import { html } from '../html/markup.ts';
import { renderPage } from '../html/page.ts';
import { codeBlock, dataTable, disclosure, type Tone } from '../html/parts.ts';
import { inert } from '../terminal-text.ts';
import { type VariantFiles, variantSection, verdictChip } from './variant-html.ts';
import { headlineOf, labelOf, reasonFor } from './wording.ts';

const OUTCOME_TONES: Record<LabResult['outcome'], Tone> = {
  winner: 'good',
  failure: 'bad',
  inconclusive: 'warn',
  unfinished: 'neutral',
};

const STYLES = `
.headline { font-size: 1.1rem; font-weight: 600; }
thead th { white-space: nowrap; }
@media (min-width: 40rem) { .criterion { white-space: nowrap; } }
@media (max-width: 40rem) { .number small { white-space: normal; } }
.reason { display: block; min-width: 11rem; overflow-wrap: anywhere; }
`;

export function labReportHtml(
  lab: LabResult,
  documents: { intent: string; claim: string; status: string },
  files: Map<string, VariantFiles>,
): string {
  const title = lab.question || 'Lab report';
  const overview = lab.variants.map((variant) => [
    html`<a href="#${variant.name}">${variant.name}</a>`,
    verdictChip(labelOf(variant)),
    html`<span class="reason">${inert(reasonFor(variant))}<small>${variant.title}</small></span>`,
  ]);
  const columns = ['Variant', 'Verdict', 'Why'].map((heading) => ({ heading }));
  const edits = lab.criteriaEdits.map((edit) => html`<li>${edit}</li>`);

  const body = html`<h1 id="outcome">${title}</h1>
<p class="muted">Mode: ${lab.mode}. ${countOf(lab.tried, 'variant')} tried.</p>
<div class="banner ${OUTCOME_TONES[lab.outcome]}">
<p class="headline">${headlineOf(lab)}</p>
<ol aria-label="Next steps">${lab.nextSteps.map((step) => html`<li>${step}</li>`)}</ol>
</div>
${
  edits.length > 0 &&
  html`<div class="banner warn"><p class="headline">The criteria were edited after they froze.</p><ul>${edits}</ul></div>`
}
<div class="card">${dataTable('Variants', columns, overview)}</div>
<section class="card" id="hypothesis"><h2>Hypothesis</h2>
<p class="muted">${lab.frozenAt ? `Criteria frozen at ${lab.frozenAt}:` : 'Criteria, not yet frozen:'}</p>
<ul>${lab.criteria.map((criterion) => html`<li><code>${criterion}</code></li>`)}</ul>
${disclosure(html`<code>hypothesis.md</code>`, codeBlock(documents.claim))}
${disclosure(html`<code>INTENT.md</code>`, codeBlock(documents.intent))}
</section>
${lab.variants.map((variant) => variantSection(variant, lab.evidence, files.get(variant.name)))}
<section class="card" id="trace"><h2>Trace</h2>${codeBlock(documents.status)}</section>`;

  const sections = ['Outcome', 'Hypothesis', ...lab.variants.map(({ name }) => name), 'Trace'].map(
    (label) => ({ id: label.toLowerCase(), label }),
  );
  return renderPage({ title, body, sections, theme: 'dark', styles: STYLES });
}
