// Requests on one time axis: a row for each request, and in it a bar for each side.
import type { RequestDetail } from '../../browser/load-detail.ts';
import { NOTABLE_BYTES } from '../../verdict/causes/changes.ts';
import { countOf, formatChange, formatValue } from '../format.ts';
import { html, type Markup } from '../html/markup.ts';
import { chip } from '../html/parts.ts';
import { axisLabels, type Paints, percent, type Side, timeAxis } from './time-axis.ts';

/** The same request on each side that made it. */
export type RequestRow = Partial<Record<Side, RequestDetail>>;

export interface WaterfallLoad extends Paints {
  side: Side;
  /** The address of the LCP image. */
  lcpUrl?: string;
}

const MOST_ROWS = 40;

/** The requests of one load of one site. */
export function singleWaterfall(
  requests: readonly RequestDetail[],
  load: Omit<WaterfallLoad, 'side'>,
): Markup {
  const rows = requests.map((candidate) => ({ candidate }));
  return waterfall(rows, [{ ...load, side: 'candidate' }]);
}

export function waterfall(all: readonly RequestRow[], loads: WaterfallLoad[]): Markup {
  const isPaired = loads.length > 1;
  const tagged = all.map((row) => ({ row, tags: tagsOf(row, loads) }));
  const byStart = (a: { row: RequestRow }, b: { row: RequestRow }) =>
    latest(a.row).start - latest(b.row).start;
  const shown = tagged
    .sort((a, b) => Math.sign(b.tags.length) - Math.sign(a.tags.length) || byStart(a, b))
    .slice(0, MOST_ROWS)
    .sort(byStart);
  const times = shown.flatMap(({ row }) => Object.values(row).map((r) => r?.end ?? r?.start ?? 0));
  const axis = timeAxis(Math.max(0, ...times, ...loads.map(({ lcp, fcp }) => lcp ?? fcp ?? 0)));

  const rows = shown.map(({ row, tags }) => {
    const { url, bytes } = latest(row);
    const growth = growthOf(row);
    return html`<tr><th scope="row"><span class="address" title="${url}">${shortAddress(url)}</span>${tags}</th>
<td class="number">${formatValue(bytes, 'bytes')}${growth !== 0 && html`<small>${formatChange(growth, 'bytes')}</small>`}</td>
<td class="lanes">${loads.map(({ side }) => bar(row[side], side, axis.endMs, isPaired))}</td></tr>`;
  });
  const lines = loads.flatMap(({ side, lcp }) =>
    lcp ? [`linear-gradient(var(--${side}) 0 0) ${percent(lcp, axis.endMs)}/2px no-repeat`] : [],
  );
  const style = `--step:${percent(axis.stepMs, axis.endMs)};--paints:${lines.join() || 'none'}`;
  const keys = loads.map(
    ({ side, lcp }) =>
      html`<span class="swatch ${side}">${isPaired ? side : 'request'}${lcp ? `, LCP at ${formatValue(lcp, 'ms')}` : ''}</span>`,
  );
  const leftOut = all.length - shown.length;
  return html`<figure><table class="waterfall" style="${style}">
<thead><tr><th>Request</th><th class="number">Size</th><th><span class="unseen">Time</span>${axisLabels(axis)}</th></tr></thead>
<tbody>${rows}</tbody></table>
<figcaption>${keys} A bar is pale until the first byte. An upright line is the LCP.
${leftOut > 0 && `Not shown: ${countOf(leftOut, 'later request')}.`}</figcaption></figure>`;
}

const latest = ({ baseline, candidate }: RequestRow) => (candidate ?? baseline) as RequestDetail;

function growthOf({ baseline, candidate }: RequestRow): number {
  const growth = baseline?.end && candidate?.end ? candidate.bytes - baseline.bytes : 0;
  return Math.abs(growth) >= NOTABLE_BYTES ? growth : 0;
}

function tagsOf(row: RequestRow, loads: WaterfallLoad[]): Markup[] {
  const { baseline, candidate } = row;
  const { status, error, renderBlocking } = latest(row);
  const isPaired = loads.length > 1;
  const isNewlyBlocking = isPaired && renderBlocking && !baseline?.renderBlocking;
  const growth = growthOf(row);
  return [
    isPaired && !baseline && chip('added', 'warn'),
    isPaired && !candidate && chip('removed', 'info'),
    growth !== 0 && (growth > 0 ? chip('grew', 'warn') : chip('shrank', 'info')),
    renderBlocking && chip('blocking', isNewlyBlocking ? 'warn' : 'neutral'),
    loads.some(({ side, lcpUrl }) => lcpUrl && row[side]?.url === lcpUrl) && chip('LCP', 'info'),
    status !== null && status >= 400 && chip(String(status), 'bad'),
    error && chip(error.includes('BLOCKED') ? 'stopped' : 'failed', 'neutral'),
  ].filter((tag) => typeof tag === 'object');
}

function bar(request: RequestDetail | undefined, side: Side, endMs: number, isPaired: boolean) {
  if (!request) return html`<i></i>`;
  const { start, firstByte, end } = request;
  const lengthMs = (end ?? endMs) - start;
  const waited = percent((firstByte ?? Infinity) - start, lengthMs);
  const until = end === null ? 'unfinished' : `${end} ms`;
  const label = `${isPaired ? `${side}: ` : ''}${start} ms to ${until}`;
  const style = `margin-left:${percent(start, endMs)};width:${percent(lengthMs, endMs)};--wait:${waited}`;
  return html`<i class="${side}" role="img" title="${label}" style="${style}"></i>`;
}

/** The file's name, after its host if that is another site's. */
function shortAddress(url: string): string {
  const [, host, path = ''] = url.match(/^(?:\w+:\/\/([^/]+))?(.*)$/s) ?? [];
  const name = path.match(/[^/?]+\/?(\?.*)?$/s)?.[0] ?? path;
  return host ? `${host} ${name}` : path.lastIndexOf('/') > 0 ? name : path;
}
