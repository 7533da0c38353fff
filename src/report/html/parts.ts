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

/** A row for each labelled metric: verdict, change, both values, and the interval drawn. */
export function metricTableHtml(
  metrics: [label: string, MetricResult][],
  [baselineName, candidateName] = ['Baseline', 'Candidate'],
): Markup {
  const columns = [
    { heading: 'Metric' },
    { heading: 'Verdict' },
    ...['Change', baselineName, candidateName].map((heading) => ({ heading, isNumber: true })),
    { heading: 'Interval, against zero and the threshold' },
  ];
  const rows = metrics.map(([label, metric]) => {
    const { verdict, delta, interval, threshold, unit } = metric;
    const tone = metric.decides ? VERDICT_TONES[verdict] : 'neutral';
    const detail = verdictPhrase(metric).slice(`${verdict}: `.length);
    const notes = [detail, !metric.decides && 'does not decide'].filter(Boolean).join('; ');
    return [
      label,
      html`${chip(verdict, tone)}<small>${notes}</small>`,
      html`${formatChange(delta, unit)}<small>${interval && formatInterval(interval, unit)}</small>`,
      formatValue(metric.baseline, unit),
      formatValue(metric.candidate, unit),
      delta !== null &&
        interval &&
        intervalPlot({ estimate: delta, interval, threshold: threshold ?? 0, unit, tone }),
    ];
  });
  return dataTable(`${candidateName} against ${baselineName}`, columns, rows);
}
