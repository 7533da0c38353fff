// Draws the plots of `plots.ts`. Colours are CSS variables, so a change of theme redraws nothing.
import { dot, gridY, type PlotOptions, plot, rectX, ruleX, ruleY } from '@observablehq/plot';
import { formatChange, formatValue } from '../format.ts';
import type { IntervalPlot, PlotData, SamplesPlot } from './plots.ts';

function intervalOptions({ estimate, interval, threshold, unit, tone }: IntervalPlot): PlotOptions {
  const [low, high] = interval;
  const colour = `var(--${tone}, var(--muted))`;
  const reach = 1.1 * Math.max(threshold, -low, high) || 1;
  const ticks = [-reach, 0, reach].map((tick) => Number((0.7 * tick).toPrecision(1)));
  return {
    margin: 2,
    marginBottom: 17,
    x: {
      domain: [-reach, reach],
      ticks,
      tickSize: 3,
      tickPadding: 2,
      tickFormat: (value) => formatChange(value, unit),
    },
    y: { axis: null },
    marks: [
      rectX([0], { x1: -threshold, x2: threshold, fill: 'currentColor', fillOpacity: 0.16 }),
      ruleX([0]),
      ruleY([0], { x1: low, x2: high, stroke: colour, strokeWidth: 3, strokeLinecap: 'round' }),
      dot([0], { x: estimate, y: 0, r: 4.5, fill: colour, stroke: 'var(--card)' }),
    ],
  };
}

function samplesOptions({ pairs, unit, step }: SamplesPlot): PlotOptions {
  const r = pairs.length > 60 ? 2 : 3.5;
  return {
    marginLeft: 62,
    marginTop: 12,
    marginRight: 8,
    marginBottom: 34,
    x: {
      label: step,
      labelArrow: false,
      inset: 10,
      ticks: Math.min(pairs.length, 6),
      tickFormat: (value) => (Number.isInteger(value) ? String(value) : ''),
      tickSize: 0,
    },
    y: { label: null, nice: true, ticks: 4, tickSize: 0, tickFormat: (v) => formatValue(v, unit) },
    marks: [
      gridY({ ticks: 4 }),
      ruleX(pairs, { x: '0', y1: '1', y2: '2', strokeOpacity: 0.4 }),
      dot(pairs, { x: '0', y: '2', r, fill: 'var(--info)' }),
      dot(pairs, { x: '0', y: '1', r, stroke: 'currentColor' }),
    ],
  };
}

function draw(element: Element): void {
  const { clientWidth: width, clientHeight: height } = element;
  if (width === 0 || element.firstElementChild?.getAttribute('width') === String(width)) return;
  const data: PlotData = JSON.parse(element.getAttribute('data-plot') ?? '');
  const options = data.kind === 'interval' ? intervalOptions(data) : samplesOptions(data);
  const svg = plot({ ...options, width, height });
  // The page's policy allows one stylesheet, and the element's own label describes the plot.
  svg.querySelector('style')?.remove();
  svg.setAttribute('aria-hidden', 'true');
  element.replaceChildren(svg);
}

const plots = [...document.querySelectorAll('[data-plot]')];
// It reports each element once at first, and again whenever its width changes.
const resizes = new ResizeObserver((entries) => {
  for (const { target } of entries) draw(target);
});
const arrivals = new IntersectionObserver(
  (entries) => {
    for (const { target, isIntersecting } of entries) {
      if (isIntersecting) resizes.observe(target);
      else resizes.unobserve(target);
    }
  },
  { rootMargin: '800px' },
);
for (const element of plots) arrivals.observe(element);
addEventListener('beforeprint', () => plots.forEach(draw));
