// A plot is written as its data alone. `plots.bundle.ts` draws it when it nears the screen, at the
// width it has there, so a report with a thousand plots opens as quickly as one with ten.
import type { PairedValues } from '../../verdict/metric.ts';
import { countOf, formatChange, formatInterval, formatValue } from '../format.ts';
import { html, type Markup } from './markup.ts';

export interface IntervalPlot {
  estimate: number;
  interval: readonly [number, number];
  /** Shaded on both sides of zero. */
  threshold: number;
  unit: string;
  /** A tone class of the stylesheet. */
  tone: string;
}

export interface SamplesPlot {
  unit: string;
  /** What one pair is: a round, or a case. */
  step: string;
  pairs: [step: number, baseline: number | null, candidate: number | null][];
}

export interface TrialsPlot {
  /** A trial with no p-value still raises the bar. */
  trials: { number: number; bar: number; pValue: number | null; tone: string; title: string }[];
}

export interface FieldPlot {
  unit: string;
  /** Days are `YYYY-MM-DD`. */
  points: [lastDay: string, p75: number][];
  bands: readonly [good: number, poor: number] | undefined;
  ships: { date: string; label: string }[];
}

export type PlotData =
  | ({ kind: 'interval' } & IntervalPlot)
  | ({ kind: 'samples' } & SamplesPlot)
  | ({ kind: 'trials' } & TrialsPlot)
  | ({ kind: 'field' } & FieldPlot);

/** More would be a smear. A longer series is thinned evenly. */
const MOST_PAIRS = 200;

/** A change and its interval, against zero and the threshold. */
export function intervalPlot(plot: IntervalPlot): Markup {
  const { estimate, interval, threshold, unit } = plot;
  const range = `${formatChange(estimate, unit)}, from ${formatInterval(interval, unit)}`;
  const limit = threshold > 0 ? `; the threshold is ${formatValue(threshold, unit)}` : '';
  return placeholder({ kind: 'interval', ...plot }, range + limit);
}

/** Both sides' values in each round, joined by a line. */
export function samplesPlot(
  label: string,
  values: PairedValues,
  { unit = '', step = 'round', sides = ['baseline', 'candidate'] } = {},
): Markup {
  const stride = Math.ceil(values.length / MOST_PAIRS);
  const pairs = values.flatMap(({ baseline, candidate }, index): SamplesPlot['pairs'] =>
    index % stride === 0 ? [[index + 1, baseline, candidate]] : [],
  );
  const shown = `${stride > 1 ? `${pairs.length} of ` : ''}${countOf(values.length, step)}`;
  return html`<figure><figcaption>${label}, ${shown}
<span class="key">${sides[0]}</span> <span class="key candidate">${sides[1]}</span></figcaption>
${placeholder({ kind: 'samples', unit, step, pairs }, `${label} of ${sides.join(' and ')}, by ${step}`)}</figure>`;
}

export function placeholder(data: PlotData, description: string): Markup {
  return html`<div class="plot ${data.kind}" role="img" aria-label="${description}" data-plot="${JSON.stringify(data)}"></div>`;
}
