// `leaderboard --html`: every trial against the rising bar, and what real users saw meanwhile.

import { groupBy } from '../../stats/groups.ts';
import type { Leaderboard, LeaderboardRow } from '../../verdict/gates/leaderboard.ts';
import { type FieldSeries, fieldUnit } from '../../verdict/real-users/series.ts';
import { labelOf, SITE_METRICS } from '../../verdict/site-metrics.ts';
import { countOf, formatChange, formatInterval, formatValue } from '../format.ts';
import { type Content, html, type Markup } from '../html/markup.ts';
import { renderPage } from '../html/page.ts';
import { chip, dataTable, disclosure, type Tone } from '../html/parts.ts';
import { type FieldPlot, intervalPlot, placeholder } from '../html/plots.ts';
import { SOURCE_NAMES } from '../real-users/record-text.ts';
import { failedGates } from './grade-text.ts';

const MOST_FIELD_GROUPS = 50;
const OPEN_FIELD_GROUPS = 2;

const TONES: Record<LeaderboardRow['outcome'], Tone> = {
  PROMOTE: 'good',
  PASS: 'good',
  FAIL: 'bad',
  ITERATE: 'warn',
  ABANDONED: 'neutral',
  UNGRADED: 'neutral',
};

const STYLES = `
.trials-table td:first-of-type { min-width: 13rem; }
.trials-table .plot.interval { width: 10rem; }
.legend { margin-left: 0.6rem; white-space: nowrap; }
.legend::before { content: "● "; color: var(--tone); }
.grid.field-plots { grid-template-columns: repeat(auto-fill, minmax(min(100%, 19rem), 1fr)); }
@media (max-width: 48rem) {
  .trials-table thead { position: absolute; width: 1px; height: 1px; overflow: hidden; clip-path: inset(50%); }
  .trials-table tbody tr { display: grid; grid-template-columns: auto minmax(0, 1fr) auto; gap: 0.4rem 0.75rem; padding: 0.75rem 0; }
  .trials-table tr + tr { border-top: 1px solid var(--line); }
  .trials-table tbody tr > * { padding: 0; border: 0; }
  .trials-table tbody th { grid-row: span 3; }
  .trials-table td:first-of-type { grid-column: span 2; overflow-wrap: anywhere; }
  .trials-table td:last-child::before { content: "p = "; }
  .trials-table .plot.interval { width: auto; }
}
`;

export interface FieldHistory {
  /** As `readFieldRecord` gives them. */
  series: FieldSeries[];
  /** The days, as `YYYY-MM-DD`, on which experiments shipped. A label is a few characters. */
  ships: FieldPlot['ships'];
}

export function renderLeaderboardHtml(board: Leaderboard, field: FieldHistory): string {
  const { trials, alpha, bar } = board;
  const standing = trials.filter(
    ({ outcome, clearsBar }) => TONES[outcome] === 'good' && clearsBar,
  );
  const title = `${countOf(trials.length, 'trial')}, ${countOf(standing.length, 'win')} above today's bar`;
  const intro =
    trials.length > 0
      ? html`<h1>${title}</h1>
<p class="muted">Try often enough and something wins by luck. So the bar is ${alpha} divided by the number of trials: today, a p-value of at most ${formatValue(bar, '')}.</p>
<div class="card" id="trials">${trialsPlot(trials)}</div>${trialsTable(trials)}`
      : html`<h1 id="trials">No trials yet</h1><p class="muted">Each run of an experiment is counted here.</p>`;
  return renderPage({
    title: 'Leaderboard · cwv-harness',
    sections: [
      { id: 'trials', label: 'Trials' },
      { id: 'field', label: 'Real users' },
    ],
    styles: STYLES,
    body: html`${intro}<h2 id="field">Real users</h2>${fieldRecord(field)}`,
  });
}

function trialsPlot(rows: LeaderboardRow[]): Markup {
  const trials = rows.map(({ number, bar, effect, outcome, experiment }) => ({
    number,
    bar,
    pValue: effect?.pValue ?? null,
    tone: TONES[outcome],
    title: `${number}. ${experiment}: ${outcome}`,
  }));
  const outcomes = [...new Set(rows.filter((row) => row.effect).map(({ outcome }) => outcome))];
  return html`<figure><figcaption>Each trial's p-value. Above the line, it cleared the bar of its day.
${outcomes.map((outcome) => html`<span class="legend ${TONES[outcome]}">${outcome}</span> `)}</figcaption>
${placeholder({ kind: 'trials', trials }, 'The p-value of each trial against the rising bar. The table below has the numbers.')}</figure>`;
}

function trialsTable(trials: LeaderboardRow[]): Markup {
  const columns = [
    ...['Trial', 'Experiment', 'Outcome'].map((heading) => ({ heading })),
    { heading: 'Effect', isNumber: true },
    { heading: 'Interval' },
    { heading: 'p-value', isNumber: true },
  ];
  const rows = trials.toReversed().map((trial): Content[] => {
    const { effect, outcome, clearsBar } = trial;
    const { value = null, unit = '', interval = null, pValue = null } = effect ?? {};
    const failed = failedGates(trial);
    const tone = TONES[outcome];
    return [
      trial.number,
      html`${trial.experiment}<small>${trial.hypothesis}</small><small>${trial.kind} · ${trial.objective.profile} · ${trial.at.slice(0, 10)}</small>`,
      html`${chip(outcome, tone)}<small>${failed.length > 0 && `failed: ${failed.join(', ')}`}</small>`,
      html`${formatChange(value, unit)}<small>${interval && formatInterval(interval, unit)}</small>`,
      value !== null &&
        interval &&
        intervalPlot({ estimate: value, interval, threshold: 0, unit, tone }),
      html`${formatValue(pValue, '')}<small>${clearsBar !== null && `${clearsBar ? 'clears' : 'misses'} today's bar`}</small>`,
    ];
  });
  return html`<div class="card trials-table">${dataTable('Trials, newest first', columns, rows)}</div>`;
}

function fieldRecord({ series, ships }: FieldHistory): Markup {
  if (series.length === 0) {
    return html`<p class="muted">There is no field data yet. Run <code>cwv-harness field snapshot</code>.</p>`;
  }
  const wholeSiteFirst = series.toSorted((a, b) => Number(!b.page) - Number(!a.page));
  const groups = groupBy(wholeSiteFirst, ({ origin, page, device, source }) => {
    const place = [origin, page].filter(Boolean).join(' ') || 'Whole site';
    return `${place} · ${device} · ${SOURCE_NAMES[source]}`;
  });
  const sections = [...groups].slice(0, MOST_FIELD_GROUPS).map(([name, group], index) => {
    const plots = html`<div class="grid field-plots">${group.map((each) => fieldPlot(each, ships))}</div>`;
    return disclosure(name, plots, { open: index < OPEN_FIELD_GROUPS });
  });
  const shipped = ships.map(({ date, label }) => `${label} on ${date}`).join(', ');
  const more = groups.size - sections.length;
  return html`<p class="muted">The p75 of each window, on its last day. Dashed lines are the limits of good and poor.
${shipped && `Upright lines are ship dates: ${shipped}.`}</p>${sections}
${more > 0 && html`<p class="muted">For ${more} more, run <code>cwv-harness field show --json</code>.</p>`}`;
}

function fieldPlot({ metric, points }: FieldSeries, ships: FieldHistory['ships']): Markup {
  const unit = fieldUnit(metric);
  const caption = `${labelOf(metric)}, latest ${formatValue(points.at(-1)?.p75 ?? null, unit)}`;
  const plot: FieldPlot = {
    unit,
    ships,
    bands: SITE_METRICS[metric].bands,
    points: points.map(({ lastDate, p75 }) => [lastDate, p75]),
  };
  return html`<figure><figcaption>${caption}</figcaption>
${placeholder({ kind: 'field', ...plot }, `${caption}, over ${countOf(points.length, 'window')}`)}</figure>`;
}
