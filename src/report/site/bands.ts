// A vital against the limits by which the field calls it good or poor.
import { SIDES } from '../../config/sides.ts';
import { ratingOf } from '../../verdict/rating.ts';
import { SITE_METRICS } from '../../verdict/site-metrics.ts';
import { formatValue } from '../format.ts';
import { html, type Markup } from '../html/markup.ts';
import { percent, type Side } from './time-axis.ts';

/** Nothing for a metric that has no bands, or no value. Give one site's value as `candidate`. */
export function bandsGauge(
  metric: string,
  values: Partial<Record<Side, number | null>>,
): Markup | undefined {
  const { bands, unit } = SITE_METRICS[metric as keyof typeof SITE_METRICS] ?? {};
  const present = SIDES.flatMap((side) => {
    const value = values[side];
    return typeof value === 'number' ? [{ side, value }] : [];
  });
  if (!bands || present.length === 0) return undefined;

  const [good, poor] = bands;
  const end = Math.max(1.3 * poor, ...present.map(({ value }) => 1.05 * value));
  const ratings = present.map(({ value }) => ratingOf(value, bands));
  const dots = present.map(
    ({ side, value }) => html`<i class="${side}" style="left:${percent(value, end)}"></i>`,
  );
  const limits = `Good up to ${formatValue(good, unit)}, poor beyond ${formatValue(poor, unit)}`;
  const style = `--good-end:${percent(good, end)};--poor-start:${percent(poor, end)}`;
  return html`<span class="gauge" role="img" title="${limits}" style="${style}">${dots}</span><small>${[...new Set(ratings)].join(' → ')}</small>`;
}
