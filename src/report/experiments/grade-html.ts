// A trial's outcome and gates. The comparison beside it can show a gain that the gates refused.
import type { Gate, TrialResult } from '../../verdict/gates/grade-schema.ts';
import { labelOf } from '../../verdict/site-metrics.ts';
import { formatChange, formatValue } from '../format.ts';
import { html } from '../html/markup.ts';
import { renderPage } from '../html/page.ts';
import { chip, dataTable, type Tone } from '../html/parts.ts';
import { effectOf, gatesSentence } from './grade-text.ts';

const TONES: Record<Gate['status'], Tone> = { pass: 'good', fail: 'bad', skipped: 'neutral' };
const STYLES =
  '.gates td:last-child { white-space: normal; overflow-wrap: anywhere; min-width: 12rem; }';

export function renderGradeHtml(
  result: TrialResult,
  { hasReport }: { hasReport: boolean },
): string {
  const { outcome, experiment, hypothesis, kind, number, bar, objective, effect, pages } = result;
  const failedFirst = result.gates.toSorted(
    (a, b) => Number(b.status === 'fail') - Number(a.status === 'fail'),
  );
  const gates = dataTable(
    'Gates, failed ones first',
    ['Gate', 'Group', 'Status', 'Evidence'].map((heading) => ({ heading })),
    failedFirst.map(({ name, group, status, evidence }) => [
      name,
      group,
      chip(status, TONES[status]),
      evidence.map((line) => html`<div>${line}</div>`),
    ]),
  );
  const targets = dataTable(
    'The effect on each target',
    [{ heading: 'Page' }, { heading: labelOf(objective.metric), isNumber: true }],
    pages.map(({ page, value }) => [page, formatChange(value, effect?.unit ?? '')]),
  );
  return renderPage({
    title: `${outcome} ${experiment} · cwv-harness`,
    sections: [
      { id: 'gates', label: 'Gates' },
      { id: 'targets', label: 'Targets' },
    ],
    styles: STYLES,
    body: html`<h1>${outcome}: ${experiment}</h1>
<p>${effectOf(result)}. ${gatesSentence(result)}</p>
<p class="muted">${hypothesis}<br>Trial ${number}, a ${kind}, against a bar of ${formatValue(bar, '')}.
${hasReport && html`<a href="report.html">Every metric of every page</a>`}</p>
<h2 id="gates">Gates</h2><div class="card gates">${gates}</div>
<h2 id="targets">Targets</h2><div class="card">${targets}</div>`,
  });
}
