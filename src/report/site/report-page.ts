// The page around the tests: the answer, the filters, and how to read it all.

import { CHIP_ORDER } from '../../verdict/chips.ts';
import type { Report } from '../../verdict/report-schema.ts';
import { headline } from '../findings.ts';
import { html, type Markup } from '../html/markup.ts';
import { renderPage } from '../html/page.ts';
import { filters } from './filters.ts';
import { LOAD_STYLES } from './load-styles.ts';
import { overview } from './overview.ts';
import { REPORT_STYLES } from './report-styles.ts';
import { toneOf } from './wording.ts';

/** `tests` are those of `testSection`, in the order to show them. */
export function renderReportPage(
  report: Report,
  tests: Markup[],
  { hasImageFiles = false } = {},
): string {
  return renderPage({
    title: `${headline(report)} · cwv-harness`,
    sections: [
      { id: 'summary', label: 'Summary' },
      { id: 'tests', label: 'Tests' },
      { id: 'about', label: 'About' },
    ],
    body: html`${overview(report)}
<h2 id="tests">Tests <span class="muted">worst first</span></h2>
${report.tests.length > 1 && filters(report.tests, CHIP_ORDER, toneOf)}<div class="tests">${tests}</div>${about(report)}`,
    styles: LOAD_STYLES + REPORT_STYLES,
    bundles: ['report', 'filmstrip'],
    hasImageFiles,
  });
}

function about({ meta }: Report): Markup {
  const started = `${meta.startedAt.slice(0, 16).replace('T', ' ')} UTC`;
  return html`<h2 id="about">About this report</h2><dl class="about">
<div><dt>The run</dt><dd>Begun ${started}, in Chromium ${meta.browserVersion}. A round loads both sides with an empty cache, and only differences within a round count.</dd></div>
<div><dt>Worse, better, same</dt><dd>Worse and better need an interval that excludes zero, and a change beyond the threshold, which is shaded. Same means the change lies within it. Anything else is undecided.</dd></div>
<div><dt>Good and poor</dt><dd>The bands are those by which real visits are rated. These are medians on a throttled link, so your users' values will differ.</dd></div></dl>`;
}
