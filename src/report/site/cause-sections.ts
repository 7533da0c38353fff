// The evidence behind the sentences on causes: where the LCP's time goes, and what else differs.
import { SIDES } from '../../config/sides.ts';
import { sum } from '../../stats/summary.ts';
import { type Change, LCP_PHASES, PHASE_LABELS } from '../../verdict/causes/schema.ts';
import type { TestResult } from '../../verdict/report-schema.ts';
import { formatChange, formatValue } from '../format.ts';
import { type Content, html } from '../html/markup.ts';
import { dataTable } from '../html/parts.ts';
import { axisLabels, percent, timeAxis } from './time-axis.ts';
import { section } from './wording.ts';

const MOST_DIFFERENCES = 8;
/** A phase is coloured if it holds this share of a change in the LCP. */
const NOTABLE_SHARE = 0.25;

export function causeSections(test: TestResult): Content {
  const { scripts, shifts } = test.changes;
  const tables = [
    changesTable(
      'Main-thread time',
      'ms',
      scripts.map(({ name, ms }) => [name, ms]),
    ),
    changesTable(
      'Layout shift',
      '',
      shifts.map(({ element, value }) => [element, value]),
    ),
  ].filter(Boolean);
  const others = html`<div class="grid differences">${tables}</div>`;
  return [
    phasesSection(test),
    tables.length > 0 && section('Scripts and shifts that differ', others),
  ];
}

function phasesSection({ lcpPhases, diagnosis, metrics }: TestResult): Content {
  const lanes = SIDES.flatMap((side) => {
    const own = diagnosis[side]?.lcp?.phases;
    const times = LCP_PHASES.map((phase) => lcpPhases?.[phase][side] ?? own?.[phase] ?? 0);
    return lcpPhases || own ? [{ side, times }] : [];
  });
  if (lanes.length === 0) return undefined;
  const { endMs, stepMs } = timeAxis(Math.max(...lanes.map(({ times }) => sum(times))));
  const hasMoved = metrics.lcp?.verdict === 'worse' || metrics.lcp?.verdict === 'better';
  const notableMs = hasMoved ? NOTABLE_SHARE * Math.abs(metrics.lcp?.delta ?? 0) : Infinity;

  const rows = LCP_PHASES.map((phase, index) => {
    const delta = lcpPhases?.[phase].delta;
    const tone = Math.abs(delta ?? 0) < notableMs ? 'neutral' : (delta ?? 0) > 0 ? 'bad' : 'good';
    const values = lanes.map(({ times }) => formatValue(times[index] ?? 0, 'ms')).join(' → ');
    const bars = lanes.map(
      ({ side, times }) =>
        html`<i class="${side}" style="margin-left:${percent(sum(times.slice(0, index)), endMs)};width:${percent(times[index] ?? 0, endMs)}"></i>`,
    );
    return html`<tr><th scope="row">${PHASE_LABELS[phase]}</th>
<td class="number">${values} ${delta !== undefined && html`<b class="${tone}">${formatChange(delta, 'ms')}</b>`}</td><td class="lanes">${bars}</td></tr>`;
  });
  const table = html`<table class="waterfall phases" style="--step:${percent(stepMs, endMs)}">
<thead><tr><th>Phase</th><th class="number">${lanes.map(({ side }) => html` <span class="swatch ${side}">${side}</span>`)}</th>
<th><span class="unseen">Time</span>${axisLabels({ endMs, stepMs })}</th></tr></thead><tbody>${rows}</tbody></table>`;
  const element = (diagnosis.candidate ?? diagnosis.baseline)?.lcp?.element;
  return section("Where the LCP's time goes", table, element);
}

function changesTable(subject: string, unit: string, changes: [string, Change][]): Content {
  const columns = [
    { heading: subject },
    ...['Baseline', 'Candidate', 'Change'].map((heading) => ({ heading, isNumber: true })),
  ];
  const rows = changes
    .slice(0, MOST_DIFFERENCES)
    .map(([name, { baseline, candidate, delta }]) => [
      html`<code>${name}</code>`,
      formatValue(baseline, unit),
      formatValue(candidate, unit),
      formatChange(delta, unit),
    ]);
  return rows.length > 0 && dataTable(subject, columns, rows);
}
