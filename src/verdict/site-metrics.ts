// The metrics of a page: their names, bands and default thresholds.
import type { MetricName } from '../config/measurement-settings.ts';
import type { Config } from '../config/schema.ts';
import type { MetricRule } from './metric.ts';
import type { Threshold } from './threshold.ts';

interface SiteMetric extends MetricRule {
  label: string;
  /** The field's limits, at p75: good up to the first, poor beyond the second. */
  bands?: readonly [good: number, poor: number];
}

const TIME: Threshold = { absolute: 50, relative: 0.03 };
const SIZE: Threshold = { absolute: 1000, relative: 0.03 };
const CLS_BANDS = [0.1, 0.25] as const;
const SHIFT: Threshold = {
  absolute: 0.05,
  relative: 0,
  crossing: { edges: CLS_BANDS, visible: 0.02 },
};

export const SITE_METRICS: Record<MetricName, SiteMetric> = {
  lcp: { label: 'LCP', unit: 'ms', threshold: TIME, decides: true, bands: [2500, 4000] },
  fcp: { label: 'FCP', unit: 'ms', threshold: TIME, decides: true, bands: [1800, 3000] },
  tbt: { label: 'TBT', unit: 'ms', threshold: TIME, decides: true, bands: [200, 600] },
  cls: { label: 'CLS', unit: '', threshold: SHIFT, decides: true, bands: CLS_BANDS },
  inp: { label: 'INP', unit: 'ms', threshold: TIME, decides: true, bands: [200, 500] },
  ttfb: { label: 'TTFB', unit: 'ms', threshold: TIME, decides: false, bands: [800, 1800] },
  jsBytes: { label: 'JavaScript', unit: 'bytes', threshold: SIZE, decides: false },
  totalBytes: { label: 'Total size', unit: 'bytes', threshold: SIZE, decides: false },
};

/** For a scenario's steps and the page's own measures. */
export const SHOWN_TIME: MetricRule = { unit: 'ms', threshold: TIME, decides: false };

export const PAINT_METRICS = ['lcp', 'fcp'] as const;

export function labelOf(metric: string): string {
  return SITE_METRICS[metric as MetricName]?.label ?? metric.replace(':', ': ');
}

/** The default rules with the user's thresholds. A metric that is given one decides. */
export function metricRules(thresholds: Config['thresholds']): Record<string, MetricRule> {
  const rules = Object.entries(SITE_METRICS).map(([name, { unit, threshold, decides }]) => {
    const given = thresholds[name as MetricName];
    if (given === undefined) return [name, { unit, threshold, decides }];
    const { absolute = 0, percent = 0 } = typeof given === 'number' ? { absolute: given } : given;
    return [name, { unit, threshold: { absolute, relative: percent / 100 }, decides: true }];
  });
  return Object.fromEntries(rules);
}
