// What the timed rounds of one test show, beyond its table of metrics.
import type { PairedValues } from '../../verdict/metric.ts';
import type { TestResult } from '../../verdict/report-schema.ts';
import { labelOf } from '../../verdict/site-metrics.ts';
import { html, type Markup } from '../html/markup.ts';
import { samplesPlot } from '../html/plots.ts';
import { causeSections } from './cause-sections.ts';
import { type RequestRow, type WaterfallLoad, waterfall } from './waterfall.ts';
import { section } from './wording.ts';

const MOST_SAMPLE_PLOTS = 6;

export interface TimingEvidence {
  valuesOf(metric: string): PairedValues;
  /** The round that was nearest to both medians. */
  typical?: { round: number; rows: RequestRow[]; loads: WaterfallLoad[] };
}

export function timingSections(test: TestResult, { valuesOf, typical }: TimingEvidence): Markup {
  const plots = Object.entries(test.metrics)
    .filter(([, { decides, verdict }]) => decides || verdict === 'worse' || verdict === 'better')
    .map(([name, { unit }]) => ({ name, unit, values: valuesOf(name) }))
    .filter(({ values }) => values.some(({ baseline, candidate }) => baseline || candidate))
    .slice(0, MOST_SAMPLE_PLOTS)
    .map(({ name, unit, values }) => samplesPlot(labelOf(name), values, { unit }));
  const source = typical?.round ? `round ${typical.round}, the most typical` : 'the warm-up load';
  return html`${causeSections(test)}
${typical && section('Requests', waterfall(typical.rows, typical.loads), source)}
${plots.length > 0 && section('Samples', html`<div class="grid rounds">${plots}</div>`, 'a line joins the two loads of a round')}`;
}
