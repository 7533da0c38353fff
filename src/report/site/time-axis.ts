// The time axis that waterfalls and filmstrips are laid out on.
import { html, type Markup } from '../html/markup.ts';

/** One side of a comparison, or the only site of an audit, which is drawn as a candidate. */
export type Side = 'baseline' | 'candidate';

/** Moments of one load, in milliseconds from its start. */
export interface Paints {
  fcp?: number | null;
  lcp?: number | null;
}

export interface TimeAxis {
  endMs: number;
  stepMs: number;
}

/** An axis from zero to just past `lastMs`, in at most `mostSteps` round steps. */
export function timeAxis(lastMs: number, mostSteps = 6): TimeAxis {
  const least = Math.max(lastMs, 100) / mostSteps;
  const power = 10 ** Math.floor(Math.log10(least));
  const stepMs = power * ([1, 2, 2.5, 5].find((each) => each * power >= least) ?? 10);
  return { stepMs, endMs: stepMs * Math.max(1, Math.ceil(lastMs / stepMs)) };
}

export const seconds = (ms: number): string => `${Number((ms / 1000).toPrecision(3))} s`;

/** A share as a CSS length, kept within its box. */
export function percent(part: number, whole: number): string {
  return `${Number((100 * Math.min(1, Math.max(0, part / whole || 0))).toFixed(2))}%`;
}

export function axisLabels({ endMs, stepMs }: TimeAxis): Markup {
  const ticks = Array.from({ length: Math.round(endMs / stepMs) }, (_, index) => index * stepMs);
  return html`<span class="ticks" aria-hidden="true">${ticks.map((ms) => html`<span>${seconds(ms)}</span>`)}</span>`;
}
