// Draws the plots of `plots.ts`. Colours are CSS variables, so a change of theme redraws nothing.
import {
  dot,
  gridY,
  line,
  type PlotOptions,
  plot,
  rectX,
  ruleX,
  ruleY,
  text,
} from '@observablehq/plot';
import { formatChange, formatValue } from '../format.ts';
import type { FieldPlot, IntervalPlot, PlotData, SamplesPlot, TrialsPlot } from './plots.ts';

const MARGINS = { marginLeft: 62, marginTop: 12, marginRight: 8, marginBottom: 34 };

const countingAxis = (label: string, count: number): PlotOptions['x'] => ({
  label,
  labelArrow: false,
  inset: 10,
  ticks: Math.min(count, 6),
  tickFormat: (value) => (Number.isInteger(value) ? String(value) : ''),
  tickSize: 0,
});

const valueAxis = (unit: string): PlotOptions['y'] => ({
  label: null,
  nice: true,
  ticks: 4,
  tickSize: 0,
  tickFormat: (value) => formatValue(value, unit),
});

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
      ruleY([0], { strokeOpacity: 0.2 }),
      ruleX([0]),
      ruleY([0], { x1: low, x2: high, stroke: colour, strokeWidth: 3, strokeLinecap: 'round' }),
      dot([0], { x: estimate, y: 0, r: 4.5, fill: colour, stroke: 'var(--card)' }),
    ],
  };
}

function samplesOptions({ pairs, unit, step }: SamplesPlot): PlotOptions {
  const r = pairs.length > 60 ? 2 : 3.5;
  return {
    ...MARGINS,
    x: countingAxis(step, pairs.length),
    y: valueAxis(unit),
    marks: [
      gridY({ ticks: 4 }),
      ruleX(pairs, { x: '0', y1: '1', y2: '2', strokeOpacity: 0.4 }),
      dot(pairs, { x: '0', y: '2', r, fill: 'var(--info)' }),
      dot(pairs, { x: '0', y: '1', r, stroke: 'currentColor' }),
    ],
  };
}

/** Smaller p-values are higher up, so the bar rises, and a trial that clears it is above it. */
function trialsOptions({ trials }: TrialsPlot): PlotOptions {
  const tested = trials.flatMap((trial) =>
    trial.pValue === null ? [] : [{ ...trial, pValue: Math.max(trial.pValue, 1e-9) }],
  );
  const today = trials.at(-1)?.bar ?? 1;
  const powers = Math.ceil(-Math.log10(Math.min(today / 2, ...tested.map((each) => each.pValue))));
  const ticks = Array.from({ length: powers + 1 }, (_, power) => Number(`1e-${power}`));
  const label = { frameAnchor: 'left', dx: 4, dy: -8, text: () => "today's bar" } as const;
  return {
    ...MARGINS,
    x: countingAxis('trial', trials.length),
    y: {
      type: 'log',
      domain: [1, 10 ** -powers],
      ticks,
      tickFormat: String,
      tickSize: 0,
      label: null,
    },
    marks: [
      gridY(ticks),
      ruleY([today], { strokeDasharray: '3 4' }),
      text([today], { y: today, ...label }),
      line(trials, { x: 'number', y: 'bar', curve: 'step', stroke: 'var(--info)', strokeWidth: 2 }),
      dot(tested, {
        x: 'number',
        y: 'pValue',
        r: trials.length > 100 ? 2.5 : 5,
        fill: ({ tone }) => `var(--${tone}, var(--muted))`,
        title: 'title',
      }),
    ],
    color: { type: 'identity' },
  };
}

function fieldOptions({ points, unit, bands, ships }: FieldPlot): PlotOptions {
  const days = points.map(([day, p75]) => ({ day: new Date(day), p75 }));
  const top = Math.max(...points.map(([, p75]) => p75));
  const limit = (value: number | undefined, tone: string) =>
    ruleY(value && value < 1.5 * top ? [value] : [], {
      stroke: `var(--${tone})`,
      strokeDasharray: '3 4',
    });
  const shipped = { x: ({ date }: { date: string }) => new Date(date) };
  return {
    ...MARGINS,
    marginTop: 20,
    x: { type: 'utc', label: null, ticks: 4, tickSize: 0, inset: 10 },
    y: { ...valueAxis(unit), zero: true },
    marks: [
      gridY({ ticks: 4 }),
      limit(bands?.[0], 'good'),
      limit(bands?.[1], 'bad'),
      ruleX(ships, { ...shipped, stroke: 'var(--text)' }),
      text(ships, { ...shipped, text: 'label', frameAnchor: 'top', dy: -14, fill: 'var(--text)' }),
      line(days, { x: 'day', y: 'p75', stroke: 'var(--info)' }),
      dot(days, { x: 'day', y: 'p75', r: days.length > 60 ? 1 : 2.5, fill: 'var(--info)' }),
    ],
  };
}

function optionsFor(data: PlotData): PlotOptions {
  if (data.kind === 'interval') return intervalOptions(data);
  if (data.kind === 'samples') return samplesOptions(data);
  return data.kind === 'trials' ? trialsOptions(data) : fieldOptions(data);
}

function draw(element: Element): void {
  const { clientWidth: width, clientHeight: height } = element;
  if (width === 0 || element.firstElementChild?.getAttribute('width') === String(width)) return;
  const data: PlotData = JSON.parse(element.getAttribute('data-plot') ?? '');
  const svg = plot({ ...optionsFor(data), width, height });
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
