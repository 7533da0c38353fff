// One audited test: a line in the list, which opens to all that is known of it.

import type { AgentCheck, AuditedTest, AuditReport } from '../../verdict/single-site/schema.ts';
import { labelOf } from '../../verdict/site-metrics.ts';
import { diagnosisLines } from '../diagnosis-text.ts';
import { countOf, formatValue } from '../format.ts';
import { type Content, html, type Markup } from '../html/markup.ts';
import { chip, codeBlock, dataTable, disclosure, type Tone } from '../html/parts.ts';
import { bandsGauge } from '../site/bands.ts';
import type { Pictures } from '../site/cutout.ts';
import { type FilmLane, filmstrip } from '../site/filmstrip.ts';
import { filmLanes, type StoredFilm } from '../site/picture-sections.ts';
import { singleWaterfall } from '../site/waterfall.ts';
import { section, sentence } from '../site/wording.ts';
import { violationsSection } from './violations.ts';
import {
  auditNotes,
  budgetNote,
  rangeNote,
  savingsOf,
  toneOfChip,
  toneOfValue,
} from './wording.ts';

const AT_A_GLANCE = ['lcp', 'fcp', 'tbt', 'cls', 'inp'];
const CHECK_TONES: Record<AgentCheck['status'], Tone> = {
  pass: 'good',
  warn: 'warn',
  info: 'neutral',
};

export function auditedSection(
  test: AuditedTest,
  report: AuditReport,
  details: Content,
  { open = false } = {},
): Markup {
  const { id, name, viewport, metrics } = test;
  const tags = test.chips.map(({ tag }) => tag);
  const findings = [...auditNotes(test, report), ...diagnosisLines(test.diagnosis)];
  const glance = AT_A_GLANCE.map((each) => {
    const metric = metrics[each];
    return metric
      ? html`<span class="${toneOfValue(metric)}"><small>${labelOf(each)}</small> ${formatValue(metric.value, metric.unit)}</span>`
      : html`<span></span>`;
  });
  return html`<details class="test ${tags[0] ? toneOfChip(tags[0]) : 'neutral'}" id="test-${id}" data-chips="${tags.join()}" data-viewport="${viewport.label}"${open && ' open'}>
<summary><h3><span class="name">${name}</span> <span class="muted">${viewport.label}</span></h3>
<span class="chips">${tags.map((tag) => chip(tag, toneOfChip(tag)))}</span>
${test.loads > 0 && html`<span class="glance">${glance}</span>`}</summary>
<div class="body">${findings.length > 0 && html`<ul class="findings">${findings.map((line) => html`<li>${sentence(line)}</li>`)}</ul>`}
${details ?? html`<p class="muted small">This audit is large, so the rest of this test is in report.json.</p>`}</div></details>`;
}

/** Given no source of pictures, it keeps its words. */
export async function detailsOf(
  test: AuditedTest,
  film: StoredFilm | undefined,
  pictures?: Pictures,
): Promise<Content> {
  const [lane] = film && pictures ? await filmLanes([film], pictures) : [];
  return [
    vitals(test),
    await violationsSection(test, pictures),
    opportunities(test),
    agentReadiness(test),
    timeline(test, lane),
  ];
}

function vitals({ metrics, loads }: AuditedTest): Content {
  const rows = Object.entries(metrics).map(([name, metric]) => [
    labelOf(name),
    html`<b>${formatValue(metric.value, metric.unit)}</b><small>${rangeNote(metric)}</small>`,
    html`${bandsGauge(name, { candidate: metric.value })}${metric.reason}<small>${budgetNote(metric)}</small>`,
  ]);
  const columns = [
    { heading: 'Metric' },
    { heading: 'Median', isNumber: true },
    { heading: 'Good to poor' },
  ];
  return loads > 0 && section('Vitals', dataTable('Vitals', columns, rows), countOf(loads, 'load'));
}

function opportunities({ lighthouse }: AuditedTest): Content {
  if (!lighthouse) return undefined;
  const rows = lighthouse.opportunities.map((each) => [
    sentence(each.title),
    savingsOf(each),
    each.files.join(', '),
  ]);
  const columns = [
    { heading: 'Opportunity' },
    { heading: 'Could save', isNumber: true },
    { heading: 'Where' },
  ];
  return section(
    `Lighthouse score: ${lighthouse.score ?? 'none'}`,
    html`${rows.length > 0 ? dataTable('Opportunities', columns, rows) : html`<p>It has nothing to suggest.</p>`}
${lighthouse.warnings.map((text) => html`<p class="muted small">${text}</p>`)}`,
    'one load, simulated throttling',
  );
}

function agentReadiness({ agentReadiness: checks }: AuditedTest): Content {
  const items = checks.map(
    ({ status, text }) =>
      html`<li>${chip(status, CHECK_TONES[status])} <span>${sentence(text)}</span></li>`,
  );
  return items.length > 0 && section('Agent readiness', html`<ul class="checks">${items}</ul>`);
}

function timeline(test: AuditedTest, film?: FilmLane): Content {
  const { timeline: load, diagnosis, viewport, consoleErrors } = test;
  const lcpUrl = diagnosis?.lcp?.url;
  return [
    film && section('Filmstrip', filmstrip([film], viewport), 'one extra load, not timed'),
    load &&
      section('Requests', singleWaterfall(load.requests, { ...load, lcpUrl }), 'the median load'),
    consoleErrors.length > 0 &&
      disclosure(`Console errors (${consoleErrors.length})`, codeBlock(consoleErrors.join('\n'))),
  ];
}
