// One test: a line in the list, which opens to all that is known of it.
import type { MetricResult } from '../../verdict/metric.ts';
import type { TestResult } from '../../verdict/report-schema.ts';
import { labelOf } from '../../verdict/site-metrics.ts';
import { extentOf, findingsOf, tabledMetrics } from '../findings.ts';
import { countOf, formatChange, formatValue } from '../format.ts';
import { type Content, html, type Markup } from '../html/markup.ts';
import { chip, codeBlock, disclosure, metricTableHtml, toneOfMetric } from '../html/parts.ts';
import { bandsGauge } from './bands.ts';
import { anchorOf, sentence, toneOf, toneOfTest } from './wording.ts';

const AT_A_GLANCE = ['lcp', 'fcp', 'tbt', 'cls', 'inp'];

export function testSection(test: TestResult, details: Content, { open = false } = {}): Markup {
  const tags = test.chips.map(({ tag }) => tag);
  const findings = findingsOf(test).map((line) => html`<li>${sentence(line)}</li>`);
  const glance = AT_A_GLANCE.map((name) => glanceAt(name, test.metrics[name]));
  return html`<details class="test ${toneOfTest(test)}" id="${anchorOf(test)}" data-chips="${tags.join()}" data-viewport="${test.viewport.label}"${open && ' open'}>
<summary><h3><span class="name">${test.name}</span> <span class="muted">${test.viewport.label}</span></h3>
<span class="chips">${tags.map((tag) => chip(tag, toneOf(tag)))}</span>
${Object.keys(test.metrics).length > 0 && html`<span class="glance">${test.unchanged ? extentOf(test) : glance}</span>`}</summary>
<div class="body">${findings.length > 0 && html`<ul class="findings">${findings}</ul>`}${details}
<p class="muted small">${conditionsOf(test)}</p></div></details>`;
}

function glanceAt(name: string, metric: MetricResult | undefined): Content {
  if (!metric) return undefined;
  const { delta, candidate, unit } = metric;
  const text = delta === null ? formatValue(candidate, unit) : formatChange(delta, unit);
  return html`<span class="${toneOfMetric(metric)}"><small>${labelOf(name)}</small> ${text}</span>`;
}

export function metricsTable(test: TestResult): Content {
  const rows = tabledMetrics(test);
  const isQuiet = ([name, { verdict }]: (typeof rows)[number]) =>
    name.startsWith('measure:') && verdict !== 'worse' && verdict !== 'better';
  const table = (shown: typeof rows) =>
    metricTableHtml(
      shown.map(([name, metric]) => [labelOf(name), metric]),
      undefined,
      shown.map(([name, metric]) => bandsGauge(name, metric)),
    );
  const quiet = rows.filter(isQuiet);
  return html`${rows.length > quiet.length && table(rows.filter((row) => !isQuiet(row)))}
${quiet.length > 0 && disclosure(`The page's own measures that did not move (${quiet.length})`, table(quiet))}`;
}

export function logSections({ outcomes, consoleErrors }: TestResult): Content {
  const logs = {
    'Loads that failed': [...new Set(outcomes.flatMap(({ logs }) => logs ?? []))],
    'Console errors on the baseline': consoleErrors.baseline,
    'Console errors on the candidate': consoleErrors.candidate,
  };
  return Object.entries(logs).map(
    ([title, lines]) =>
      lines.length > 0 && disclosure(`${title} (${lines.length})`, codeBlock(lines.join('\n'))),
  );
}

function conditionsOf({ name, path, filePath, rounds, viewport }: TestResult): string {
  const { rttMs, downKbps, cpuSlowdown } = viewport.throttling;
  const timing = [
    countOf(rounds, 'round'),
    `${rttMs} ms round trip`,
    downKbps && `${Number((downKbps / 1000).toPrecision(2))} Mbit/s`,
    cpuSlowdown > 1 && `CPU ${cpuSlowdown}× slower`,
  ];
  const screen = `${viewport.width} × ${viewport.height}`;
  return [filePath, path !== name && path, screen, ...(rounds > 0 ? timing : [])]
    .filter(Boolean)
    .join(' · ');
}
