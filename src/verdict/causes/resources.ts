// Follows each file through all the loads of a side, and finds its twin on the other.
import type { RequestDetail } from '../../browser/load-detail.ts';
import { fileName } from './file-names.ts';
import { type Load, pageRequest } from './loads.ts';
import { type Match, matchRequests } from './matching.ts';
import { type Series, typical } from './paired.ts';

/** The type of main-thread work that belongs to no request, such as an inline handler. */
export const BARE_CODE = 'Code';

/** A request in one load. Its times count from the page's first byte. */
export interface Fetched extends RequestDetail {
  scriptMs: number;
}

export interface Resource {
  name: string;
  url: string;
  type: string;
  bytes: number;
  isPage: boolean;
  isBlocking: boolean;
  /** Whether most loads ask for it. */
  isUsual: boolean;
  initiator?: string;
  rounds: (Fetched | undefined)[];
}

/** What two sides' loads show, round by round. */
export interface Evidence {
  baseline: readonly Load[];
  candidate: readonly Load[];
  files: Match<Resource>[];
}

export function evidenceOf(baseline: readonly Load[], candidate: readonly Load[]): Evidence {
  return {
    baseline,
    candidate,
    files: matchRequests(resourcesOf(baseline), resourcesOf(candidate)),
  };
}

export function swapped({ baseline, candidate, files }: Evidence): Evidence {
  return {
    baseline: candidate,
    candidate: baseline,
    files: files.map((file) => ({ baseline: file.candidate, candidate: file.baseline })),
  };
}

export function seriesOf(
  resource: Resource | undefined,
  pick: (request: Fetched) => number | null,
): Series {
  return resource?.rounds.map((request) => request && pick(request)) ?? [];
}

/** For bytes and main-thread time, of which a request that was not made has none. */
export function amountsOf(
  resource: Resource | undefined,
  amount: 'bytes' | 'scriptMs',
  loads: readonly Load[],
): Series {
  return loads.map((_, round) => resource?.rounds[round]?.[amount] ?? 0);
}

export function resourcesOf(loads: readonly Load[]): Resource[] {
  const fetched = loads.map(fetchedIn);
  const loadsWith = new Map<string, number>();
  for (const url of fetched.flatMap((each) => [...new Set(each.map(({ url }) => url))])) {
    loadsWith.set(url, (loadsWith.get(url) ?? 0) + 1);
  }
  const tracks = new Map<string, Map<number, Fetched>>();
  fetched.forEach((requests, round) => {
    const repeats = new Map<string, number>();
    for (const request of requests) {
      // A query that changes from load to load is a time stamp or a nonce.
      const isSteady = (loadsWith.get(request.url) ?? 0) * 2 > loads.length;
      const address = `${request.type} ${isSteady ? request.url : request.url.replace(/\?.*/, '')}`;
      const repeat = (repeats.get(address) ?? 0) + 1;
      repeats.set(address, repeat);
      const key = `${repeat} ${address}`;
      tracks.set(key, (tracks.get(key) ?? new Map()).set(round, request));
    }
  });
  const pages = new Set(loads.map((load) => pageRequest(load)?.url));
  return [...tracks.values()].flatMap((track) => {
    const made = [...track.values()];
    const [first] = made;
    // Beacons and adverts can have a new address on every load.
    if (!first || made.length * 4 < loads.length) return [];
    const isPage = first.type === 'Document' && pages.has(first.url);
    return {
      name: isPage ? 'the HTML' : fileName(first.url),
      url: first.url,
      type: first.type,
      bytes: Math.round(typical(made.map(({ bytes }) => bytes))),
      isPage,
      isBlocking: made.filter(({ renderBlocking }) => renderBlocking).length * 2 > made.length,
      isUsual: made.length * 2 > loads.length,
      initiator: first.initiator,
      rounds: loads.map((_, round) => track.get(round)),
    };
  });
}

function fetchedIn({ metrics, detail }: Load): Fetched[] {
  const since = (at: number | null) => (at === null ? null : at - (metrics.ttfb ?? 0));
  const unclaimed = new Map(detail.scripts.map(({ url, ms }) => [url, ms]));
  const requests = detail.requests
    .filter(({ error }) => error !== 'blocked')
    .map((request) => {
      const scriptMs = unclaimed.get(request.url) ?? 0;
      unclaimed.delete(request.url);
      const { start, firstByte, end } = request;
      const times = { start: since(start) ?? 0, firstByte: since(firstByte), end: since(end) };
      return { ...request, ...times, scriptMs };
    });
  const bare = { method: '', type: BARE_CODE, status: null, bytes: 0, start: 0 };
  return [
    ...requests,
    ...[...unclaimed].map(([url, scriptMs]) => ({
      ...bare,
      url,
      firstByte: null,
      end: null,
      scriptMs,
    })),
  ];
}
