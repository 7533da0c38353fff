// What can be read from a single load.
import type { LoadDetail, RequestDetail } from '../../browser/load-detail.ts';
import type { Measurement } from '../../sampling/sample.ts';
import type { LcpPhase } from './schema.ts';

export type Load = Measurement<LoadDetail> & { detail: LoadDetail };

export const isLoad = <T extends Measurement<LoadDetail>>(each: T): each is T & Load =>
  !each.failure && each.detail !== undefined;

export const isRedirect = ({ status }: RequestDetail) =>
  status !== null && status >= 300 && status < 400 && status !== 304;

/** The request that a redirect led to in the end. */
function followed(request: RequestDetail, requests: readonly RequestDetail[]): RequestDetail {
  const later = requests.slice(requests.indexOf(request) + 1);
  const next =
    isRedirect(request) &&
    later.find(({ type, start }) => type === request.type && start === request.end);
  return next ? followed(next, later) : request;
}

export function pageRequest({ detail: { requests } }: Load): RequestDetail | undefined {
  return requests[0] && followed(requests[0], requests);
}

/** The request for the LCP element's image, from the first hop's start to the last one's end. */
export function lcpRequest({ detail: { lcp, requests } }: Load): RequestDetail | undefined {
  const first = lcp?.url ? requests.find(({ url }) => url === lcp.url) : undefined;
  return first && { ...followed(first, requests), url: first.url, start: first.start };
}

/** As web-vitals splits it. Text has no load delay or load time. */
export function lcpPhases(load: Load): Record<LcpPhase, number> | null {
  const { lcp, ttfb } = load.metrics;
  if (typeof lcp !== 'number' || typeof ttfb !== 'number') return null;
  const image = lcpRequest(load);
  const between = (from: number, value: number) => Math.min(lcp, Math.max(from, value));
  const firstByte = between(0, ttfb);
  const start = between(firstByte, image?.start ?? 0);
  const end = between(start, image ? (image.end ?? lcp) : 0);
  return {
    firstByte: Math.round(firstByte),
    loadDelay: Math.round(start - firstByte),
    loadTime: Math.round(end - start),
    renderDelay: Math.round(lcp - end),
  };
}

/** Each shift goes to the element that it moved most, which Chromium lists first. */
export function shiftsByElement({ detail }: Load): Map<string, number> {
  const values = new Map<string, number>();
  for (const { elements, value } of detail.shifts) {
    const element = elements[0] ?? 'the page';
    values.set(element, (values.get(element) ?? 0) + value);
  }
  return values;
}

/** The load in the middle by this metric, of those that have it. */
export function medianLoad(loads: readonly Load[], metric: string): Load | undefined {
  const sorted = loads
    .filter(({ metrics }) => typeof metrics[metric] === 'number')
    .sort((a, b) => (a.metrics[metric] ?? 0) - (b.metrics[metric] ?? 0));
  return sorted[Math.floor(sorted.length / 2)];
}
