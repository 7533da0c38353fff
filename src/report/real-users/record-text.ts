import { groupsOf } from '../../stats/groups.ts';
import type { Problem } from '../../system/errors.ts';
import {
  FIELD_METRICS,
  type FieldSeries,
  fieldUnit,
  separateWindows,
} from '../../verdict/real-users/series.ts';
import { countOf, formatValue } from '../format.ts';
import { type Colors, inertLine, table } from '../terminal-text.ts';

const MOST_ROWS = 40;

export const SOURCE_NAMES = { rum: 'RUM', crux: 'CrUX' };

export interface SnapshotSummary {
  ledger: string;
  dryRun: boolean;
  sources: {
    source: FieldSeries['source'];
    /** How many it gave, and how many of those were new. */
    windows: number;
    added: number;
    notes: string[];
    problem: Problem | null;
  }[];
  series: FieldSeries[];
}

export function snapshotText(summary: SnapshotSummary, colors: Colors): string {
  const { sources, series, dryRun, ledger } = summary;
  const counts = sources.flatMap(({ source, windows, added, notes, problem }) => [
    ...(problem && windows === 0
      ? []
      : [`${SOURCE_NAMES[source]}: ${countOf(windows, 'window')}, ${added} new.`]),
    ...(added < windows
      ? ['A window already on record keeps its first reading, whatever the source says now.']
      : []),
    ...notes.map((note) => colors.dim(inertLine(note))),
  ]);
  const hasGrown = sources.some(({ added }) => added > 0);
  const outcome = hasGrown ? `Appended to ${inertLine(ledger)}` : 'Nothing to append.';
  return [
    ...(series.length > 0 ? [fieldRecordText(series, colors), ''] : []),
    ...counts,
    dryRun ? 'Dry run: nothing was written.' : outcome,
  ].join('\n');
}

/** The latest p75s of each page and device. */
export function fieldRecordText(series: FieldSeries[], colors: Colors): string {
  if (series.length === 0) return 'There is no field data yet. Run "cwv-harness field snapshot".';
  const groups = groupsOf(series, (each) => [each.source, each.origin, each.page, each.device]);
  const metrics = FIELD_METRICS.filter((metric) => series.some((each) => each.metric === metric));
  const rows = groups.slice(0, MOST_ROWS).map((group) => {
    const { source, origin, page, device } = group[0];
    const newestFirst = group
      .flatMap((each) => each.points.map((point) => ({ ...point, metric: each.metric })))
      .sort((a, b) => b.lastDate.localeCompare(a.lastDate));
    const separate = separateWindows(newestFirst);
    const { firstDate, lastDate } = separate[0] ?? {};
    const latest = newestFirst.filter((p) => p.firstDate === firstDate && p.lastDate === lastDate);
    const p75Of = (metric: string) => latest.find((point) => point.metric === metric)?.p75 ?? null;
    return [
      SOURCE_NAMES[source],
      inertLine(page ?? origin ?? 'whole site'),
      device,
      ...metrics.map((metric) => formatValue(p75Of(metric), fieldUnit(metric))),
      `${firstDate} to ${lastDate}`,
      String(separate.length),
    ];
  });
  const names = metrics.map((metric) => metric.toUpperCase());
  const header = ['p75', 'Page', 'Device', ...names, 'Latest window', 'Separate windows'];
  const lines = table([header.map(colors.dim), ...rows], `lll${'r'.repeat(names.length)}lr`);
  const more = groups.length - rows.length;
  return [...lines, ...(more > 0 ? [`${countOf(more, 'more row')}: see --json.`] : [])].join('\n');
}
