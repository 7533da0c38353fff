// Small pieces that every report uses.
import type { MetricResult, Verdict } from '../../verdict/metric.ts';
import { formatChange, formatInterval, formatValue } from '../format.ts';
import { verdictPhrase } from '../metric-table.ts';
import { type Content, html, type Markup } from './markup.ts';
import { intervalPlot } from './plots.ts';

export type Tone = 'good' | 'bad' | 'warn' | 'info' | 'neutral';

const VERDICT_TONES: Record<Verdict, Tone> = {
  worse: 'bad',
  better: 'good',
  undecided: 'warn',
  same: 'neutral',
  missing: 'neutral',
};

export function chip(label: string, tone: Tone): Markup {
  return html`<span class="chip ${tone}">${label}</span>`;
}

/** Folded away until the reader asks. Plots inside it are drawn only then. */
export function disclosure(summary: Content, content: Content, { open = false } = {}): Markup {
  return html`<details${open && ' open'}><summary>${summary}</summary>${content}</details>`;
}

/** Text as it is. It takes the focus, so that a long one can be scrolled by keyboard. */
export function codeBlock(text: string): Markup {
  // The parser drops one line break after the tag.
  return html`<pre tabindex="0">\n${text}</pre>`;
}

export interface Column {
  heading: string;
  isNumber?: boolean;
}

/** A table that scrolls sideways on a narrow screen. A row's first cell is its heading. */
export function dataTable(label: string, columns: Column[], rows: Content[][]): Markup {
  const classOf = (index: number) => columns[index]?.isNumber && html` class="number"`;
  const headings = columns.map(({ heading }, i) => html`<th${classOf(i)}>${heading}</th>`);
  const body = rows.map(([first, ...rest]) => {
    const cells = rest.map((cell, index) => html`<td${classOf(index + 1)}>${cell}</td>`);
    return html`<tr><th scope="row">${first}</th>${cells}</tr>`;
  });
  return html`<div class="scroll" role="group" aria-label="${label}" tabindex="0"><table>
<thead><tr>${headings}</tr></thead><tbody>${body}</tbody></table></div>`;
}

/** Only a metric that can fail a run is coloured. */
export function toneOfMetric({ decides, verdict }: MetricResult): Tone {
  return decides ? VERDICT_TONES[verdict] : 'neutral';
}

/** Nothing for a metric that has no interval. */
export function metricPlot(metric: MetricResult): Content {
  const { delta, interval, threshold, unit } = metric;
  if (delta === null || !interval) return undefined;
  const tone = toneOfMetric(metric);
  return intervalPlot({ estimate: delta, interval, threshold: threshold ?? 0, unit, tone });
}

/** A row for each labelled metric: verdict, change, both values, the interval drawn, and its gauge. */
export function metricTableHtml(
  metrics: [label: string, MetricResult][],
  [baselineName, candidateName] = ['Baseline', 'Candidate'],
  gauges: Content[] = [],
): Markup {
  const hasGauges = gauges.some(Boolean);
  const columns = [
    { heading: 'Metric' },
    { heading: 'Verdict' },
    ...['Change', baselineName, candidateName].map((heading) => ({ heading, isNumber: true })),
    { heading: 'Interval, against zero and the threshold' },
    ...(hasGauges ? [{ heading: 'Good to poor' }] : []),
  ];
  const rows = metrics.map(([label, metric], index) => {
    const { verdict, delta, interval, unit } = metric;
    const detail = verdictPhrase(metric).slice(`${verdict}: `.length);
    const isOnlyShown = !metric.decides && (verdict === 'worse' || verdict === 'better');
    const notes = [detail, isOnlyShown && 'does not decide'].filter(Boolean).join('; ');
    return [
      label,
      html`${chip(verdict, toneOfMetric(metric))}<small>${notes}</small>`,
      html`<b>${formatChange(delta, unit)}</b><small>${interval && formatInterval(interval, unit)}</small>`,
      formatValue(metric.baseline, unit),
      formatValue(metric.candidate, unit),
      metricPlot(metric),
      ...(hasGauges ? [gauges[index]] : []),
    ];
  });
  return html`<div class="metrics">${dataTable(`${candidateName} against ${baselineName}`, columns, rows)}</div>`;
}
