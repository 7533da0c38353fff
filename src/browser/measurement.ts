// Turns a finished trip into the numbers and the detail of one sample.
import type { Measurement } from '../sampling/sample.ts';
import type { Masker } from '../system/secrets.ts';
import { maskedFailure } from './failures.ts';
import type { LoadDetail, RequestDetail } from './load-detail.ts';
import { ofKind } from './probe.ts';
import { measureTimes, stepTimes } from './step-times.ts';
import type { Trip } from './trip.ts';
import { loadVitals, slowestInteraction, worstShifts } from './vitals.ts';

const MAX_REQUESTS = 500;
const MAX_SHIFTS = 20;
const MAX_TEXT = 500;

export function measurementOf(trip: Trip, mask: Masker): Measurement<LoadDetail> {
  const { visit, loaded, failure, afterSteps } = trip;
  const local = (text: string) => mask(text.replaceAll(`${visit.origin}/`, '/')).slice(0, MAX_TEXT);
  if (failure || !loaded) return { metrics: {}, failure: failure && maskedFailure(failure, mask) };

  const { events } = visit.probe;
  const startedAt = events[0]?.at ?? loaded.startedAt;
  const since = (at: number) => Math.round(at - startedAt);
  const { metrics, largest } = loadVitals(loaded.events);
  const layout = worstShifts(events);
  const slowest = slowestInteraction(events);
  const scripts = visit.requests.filter(({ type }) => type === 'Script');
  const blocking = new Set(ofKind(events, 'ready').flatMap(({ blockingUrls }) => blockingUrls));

  const annotations = trip.annotations.map(({ name, at }) => ({ name: mask(name), at }));
  const scriptMs = new Map<string, number>();
  for (const { url, durationMs } of ofKind(events, 'script')) {
    scriptMs.set(local(url), (scriptMs.get(local(url)) ?? 0) + durationMs);
  }
  const requests = visit.requests.slice(0, MAX_REQUESTS).map(
    (request): RequestDetail => ({
      url: local(request.url),
      method: request.method,
      type: request.type,
      initiator: request.initiator && local(request.initiator),
      status: request.status,
      bytes: request.bytes,
      start: since(request.startedAt),
      firstByte: request.firstByteAt && since(request.firstByteAt),
      end: request.endedAt && since(request.endedAt),
      renderBlocking: blocking.has(request.url) || undefined,
      error: request.error,
    }),
  );
  return {
    metrics: {
      ...toTenths(metrics),
      cls: Number(layout.value.toFixed(5)),
      ...(afterSteps && { inp: slowest?.durationMs ?? null }),
      jsBytes: scripts.reduce((total, { bytes }) => total + bytes, 0),
      totalBytes: visit.link.bytesReceived(),
      ...(afterSteps && toTenths(stepTimes(annotations, events, afterSteps.startedAt))),
      ...toTenths(measureTimes(events)),
    },
    detail: {
      redirectedTo: loaded.redirectedTo && local(loaded.redirectedTo),
      watchedMs: since(loaded.endedAt),
      lcp: largest
        ? {
            element: largest.element,
            text: mask(largest.text).slice(0, 60),
            url: local(largest.url),
            size: largest.size,
          }
        : null,
      noLcpReason: loaded.state.noLcpReason,
      consoleErrors: visit.consoleErrors.map(local),
      requests,
      scripts: [...scriptMs].map(([url, ms]) => ({ url, ms: Math.round(ms) })),
      shifts: layout.shifts
        .slice(0, MAX_SHIFTS)
        .map(({ at, value, elements }) => ({ at: since(at), value, elements })),
      interaction: slowest?.interaction,
    },
  };
}

function toTenths(times: Record<string, number | null>): Record<string, number | null> {
  return Object.fromEntries(
    Object.entries(times).map(([name, ms]) => [name, ms && Math.round(ms * 10) / 10]),
  );
}
