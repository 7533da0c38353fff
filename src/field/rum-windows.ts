// Readings to windows. P75s are taken as they are; single page views are summed up into p75s.
import { groupsOf } from '../stats/groups.ts';
import { quantile } from '../stats/summary.ts';
import type { DayRange, FieldMetric } from '../verdict/real-users/series.ts';
import type { FieldWindow } from './record.ts';
import { badOutput, type Reading, readingsIn } from './rum-rows.ts';

const MAX_WINDOWS = 10_000;
const BUSIEST_PAGES = 50;
/** A p75 outside these is in another unit: seconds, or CLS times 1,000. */
const PLAUSIBLE: Record<FieldMetric, [number, number]> = {
  lcp: [30, 600_000],
  fcp: [30, 600_000],
  inp: [8, 600_000],
  ttfb: [5, 600_000],
  cls: [0, 5],
};

/** `asked` ends yesterday. `notes` say what was left out. */
export function rumWindows(output: Buffer, asked: DayRange) {
  const notes: string[] = [];
  function keep(readings: Reading[], reason: string, isKept: (reading: Reading) => unknown) {
    const kept = readings.filter(isKept);
    const dropped = readings.length - kept.length;
    if (dropped > 0) notes.push(`Values left out because ${reason}: ${dropped}.`);
    return kept;
  }
  let all = readingsIn(output, asked);
  all = keep(all, 'the device is not a phone, tablet or desktop', (each) => each.device);
  // The first reading of a window stands, so it must not be of a part of it.
  all = keep(all, 'their last day is not over', (each) => each.lastDate <= asked.lastDate);
  const views = keep(
    all.filter((each) => each.isPageView),
    'they are older than the window',
    (each) => each.firstDate >= asked.firstDate,
  );
  const given = keep(
    all.filter((each) => !each.isPageView),
    'a time of 0 means that there was no data',
    (each) => each.amount > 0 || each.metric === 'cls',
  );
  const computed = p75sOf(views, asked);
  for (const p75 of [...given, ...computed.filter(({ page }) => page === null)]) checkUnit(p75);
  return { windows: toWindows([...given, ...computed]), notes };
}

function p75sOf(reports: Reading[], asked: DayRange): Reading[] {
  // web-vitals reports CLS and INP again, under the same id, whenever the page is hidden.
  const views = groupsOf(reports, ({ metric, id, place }) => [metric, id ?? place])
    .map((group) => group.at(-1) ?? group[0])
    // A query can hold a visitor's token, and the ledger is committed.
    .map((view) => ({ ...view, page: view.page?.replace(/[?#].*/, '') ?? null }));
  const busiest = groupsOf(views, ({ page }) => [page])
    .filter(([{ page }]) => page !== null)
    .sort((a, b) => b.length - a.length)
    .slice(0, BUSIEST_PAGES);
  const wholeSite = views.map((view) => ({ ...view, page: null }));
  return [wholeSite, ...busiest]
    .flatMap((page) => groupsOf(page, ({ device, metric }) => [device, metric]))
    .map((group) => {
      const amounts = group.map((view) => view.amount);
      const amount = Number(quantile(amounts, 0.75).toFixed(4));
      return { ...group[0], ...asked, amount, samples: group.length };
    });
}

function checkUnit({ place, metric, amount, isPageView, samples = 0 }: Reading): void {
  const [least, most] = PLAUSIBLE[metric];
  // A few page views can all have come from a cache.
  if ((amount >= least && amount <= most) || (isPageView && samples < 20)) return;
  throw badOutput(
    `${isPageView ? '' : `, ${place}`}: a p75 of ${amount} for ${metric.toUpperCase()} is not believable.`,
    metric === 'cls'
      ? 'Give CLS as it is measured, such as 0.05.'
      : `Give milliseconds with no thousands mark. For seconds, name the column "${metric} (s)".`,
  );
}

function toWindows(p75s: Reading[]): FieldWindow[] {
  const groups = groupsOf(p75s, (each) => [each.page, each.device, each.firstDate, each.lastDate]);
  if (groups.length > MAX_WINDOWS) {
    const message = ` has ${groups.length} windows, and the limit is ${MAX_WINDOWS}.`;
    throw badOutput(message, 'Ask for the busiest pages only.');
  }
  return groups.map((group) => {
    const [{ page, device = 'all', firstDate, lastDate }] = group;
    const window: FieldWindow = { page, device, firstDate, lastDate, p75: {} };
    for (const { place, metric, amount, samples } of group) {
      if ((window.p75[metric] ?? amount) !== amount) {
        throw badOutput(
          `, ${place}: a second p75 of ${metric.toUpperCase()} for ${page ?? 'the whole site'} (${device}) in one window. P75s cannot be combined.`,
          'Print one row for each page, device and window, or single page views as "metric" and "value".',
        );
      }
      window.p75[metric] = amount;
      if (samples !== undefined) window.samples = { ...window.samples, [metric]: samples };
    }
    return window;
  });
}
