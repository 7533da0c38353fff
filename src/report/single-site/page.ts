// An audit's report.html: the answer, the worst vitals, then each test.
import {
  AUDIT_CHIPS,
  type AuditedTest,
  type AuditReport,
} from '../../verdict/single-site/schema.ts';
import { labelOf } from '../../verdict/site-metrics.ts';
import { testTitle } from '../findings.ts';
import { formatValue } from '../format.ts';
import { type Content, html, type Markup } from '../html/markup.ts';
import { renderPage } from '../html/page.ts';
import { bandsGauge } from '../site/bands.ts';
import { filters } from '../site/filters.ts';
import { LOAD_STYLES } from '../site/load-styles.ts';
import { REPORT_STYLES } from '../site/report-styles.ts';
import { sentence } from '../site/wording.ts';
import { auditHeadline, MODEL_WRITTEN, siteName, toneOfChip, toneOfValue } from './wording.ts';

const CARDS = ['lcp', 'tbt', 'cls', 'inp'];

const STYLES = `
.grid.worst { grid-template-columns: repeat(auto-fit, minmax(min(100%, 10rem), 1fr)); }
.worst .change { display: block; }
.worst .gauge { display: block; width: 100%; margin: 0.6rem 0 0.2rem; }
.worst .figure { font-size: clamp(1.2rem, 4vw, 1.9rem); white-space: nowrap; }
.evidence { margin-bottom: 1rem; }
.checks { padding: 0; list-style: none; }
.checks li { display: grid; grid-template-columns: 3.6rem 1fr; gap: 0.5rem; align-items: baseline; padding: 0.2rem 0; }
.checks .chip { text-align: center; }
`;

/** `sections` are those of `auditedSection`, in the order to show them. */
export function renderAuditPage(report: AuditReport, sections: Markup[]): string {
  const { startedAt, browserVersion } = report.meta;
  return renderPage({
    title: `${auditHeadline(report)} · cwv-harness`,
    sections: [
      { id: 'summary', label: 'Summary' },
      { id: 'tests', label: 'Tests' },
    ],
    body: html`${overview(report)}<h2 id="tests">Tests <span class="muted">worst first</span></h2>
${report.tests.length > 1 && filters(report.tests, AUDIT_CHIPS, toneOfChip)}<div class="tests">${sections}</div>
<p class="muted small">Begun ${startedAt.slice(0, 16).replace('T', ' ')} UTC, in Chromium ${browserVersion}. The bands are those by which real visits are rated. These are medians of first visits on a throttled link, so your users' values will differ.</p>`,
    styles: LOAD_STYLES + REPORT_STYLES + STYLES,
    bundles: ['report', 'filmstrip'],
  });
}

function overview(report: AuditReport): Markup {
  const { meta, summary, tests, aiSummary } = report;
  const [sign, tone] =
    summary.status === 'passed'
      ? ['✓', 'good']
      : summary.status === 'failed'
        ? ['✕', 'bad']
        : ['!', 'warn'];
  const [answer, ...rest] = auditHeadline(report)
    .split(/\.(?: |$)/)
    .filter(Boolean);
  const problems = [...meta.errors, ...meta.warnings].map(
    ({ message, nextStep }) =>
      html`<div class="banner warn"><p>${sentence(message)}</p><p class="muted">${sentence(nextStep)}</p></div>`,
  );
  return html`<section id="summary" aria-label="Summary">
<p class="sides muted">Audit of <code>${siteName(meta.site)}</code></p>
<div class="answer ${tone}"><span class="sign" aria-hidden="true">${sign}</span><div><h1>${answer}</h1>${rest.map((text) => html`<p class="muted">${text}.</p>`)}</div></div>
${problems}<div class="grid worst">${CARDS.map((name) => worstCard(name, tests))}</div>
${aiSummary && html`<div class="banner info"><p class="muted small">${MODEL_WRITTEN}</p><p class="lines">${aiSummary.text}</p></div>`}</section>`;
}

function worstCard(name: string, tests: readonly AuditedTest[]): Content {
  const numberOf = ({ metrics }: AuditedTest) => metrics[name]?.value ?? -1;
  const [test] = tests.toSorted((a, b) => numberOf(b) - numberOf(a));
  const metric = test?.metrics[name];
  if (!test || !metric || metric.value === null) return undefined;
  return html`<article class="card change ${toneOfValue(metric)}">
<h2 class="muted">${tests.length > 1 ? `Worst ${labelOf(name)}` : labelOf(name)}</h2>
<p class="figure"><strong>${formatValue(metric.value, metric.unit)}</strong></p>
${bandsGauge(name, { candidate: metric.value })}
<p class="small"><a href="#test-${test.id}">${testTitle(test)}</a></p></article>`;
}
