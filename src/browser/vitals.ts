// The metrics, as web-vitals defines them, from the probe's events.
import type { EventOf, PageEvent } from './in-page/messages.ts';
import type { Interaction } from './load-detail.ts';
import { byDocument, ofKind } from './probe.ts';

const LONG_TASK_MS = 50;
const SHIFT_GAP_MS = 1000;
const SHIFT_WINDOW_MS = 5000;
/** Chromium reports a frame's events with durations rounded to this. */
const EVENT_ROUNDING_MS = 8;

/**
 * The load's own metrics, from the events before any step of a scenario. A redirect by script
 * starts a new document: we time that one, but from the first one's start, as its user waits.
 */
export function loadVitals(events: readonly PageEvent[]) {
  const startedAt = events[0]?.at ?? 0;
  const page = byDocument(events).at(-1) ?? [];
  const since = (at?: number) => (at === undefined ? null : at - startedAt);
  const paints = ofKind(page, 'paint');
  const firstByteAt = ofKind(page, 'ready')[0]?.firstByteAt;
  const contentfulAt = paints.find(({ isContentful }) => isContentful)?.at;
  const largest = ofKind(page, 'lcp').at(-1);
  return {
    largest,
    metrics: {
      lcp: since(largest?.at),
      fcp: since(contentfulAt),
      ttfb: since(firstByteAt),
      tbt: blockingTime(page, contentfulAt ?? paints[0]?.at ?? firstByteAt ?? startedAt),
    },
  };
}

/** A task that straddles `fromAt` counts from there, as in Lighthouse. */
function blockingTime(page: readonly PageEvent[], fromAt: number): number {
  return ofKind(page, 'task').reduce((total, { at, durationMs }) => {
    const countedMs = at + durationMs - Math.max(at, fromAt);
    return total + Math.max(0, countedMs - LONG_TASK_MS);
  }, 0);
}

/** The worst burst of layout shifts in any document. */
export function worstShifts(events: readonly PageEvent[]) {
  let worst = { value: 0, shifts: [] as EventOf<'shift'>[] };
  for (const page of byDocument(events)) {
    // Chromium takes the emulated viewport for input, so the flag alone would hide early shifts.
    const firstInputAt = ofKind(page, 'input')[0]?.at ?? Infinity;
    let burst: typeof worst = { value: 0, shifts: [] };
    for (const shift of ofKind(page, 'shift')) {
      if (shift.hadRecentInput && shift.at >= firstInputAt) continue;
      const joins =
        shift.at - (burst.shifts.at(-1)?.at ?? 0) < SHIFT_GAP_MS &&
        shift.at - (burst.shifts[0]?.at ?? 0) < SHIFT_WINDOW_MS;
      if (!joins) burst = { value: 0, shifts: [] };
      burst.value += shift.value;
      burst.shifts.push(shift);
      if (burst.value > worst.value) worst = burst;
    }
  }
  return worst;
}

/** The INP of the worst document, with the interaction that set it. Null with no interaction. */
export function slowestInteraction(
  events: readonly PageEvent[],
): { durationMs: number; interaction: Interaction } | null {
  const perDocument = byDocument(events).flatMap((page) => {
    const all = ofKind(page, 'event').sort((a, b) => b.durationMs - a.durationMs);
    const seen = new Set<number>();
    const longest = all.filter(({ interactionId: id }) => !seen.has(id) && seen.add(id));
    // One outlier is forgiven for every fifty interactions.
    const forgiven = Math.floor(ofKind(page, 'input').length / 50);
    const slowest = longest[Math.min(forgiven, longest.length - 1)];
    return slowest ? [{ durationMs: slowest.durationMs, interaction: phasesOf(slowest, all) }] : [];
  });
  return perDocument.sort((a, b) => b.durationMs - a.durationMs)[0] ?? null;
}

function phasesOf(slowest: EventOf<'event'>, all: EventOf<'event'>[]): Interaction {
  const paintedAt = slowest.at + slowest.durationMs;
  const sameFrame = all.filter(
    ({ at, durationMs }) => Math.abs(at + durationMs - paintedAt) <= EVENT_ROUNDING_MS,
  );
  const startAt = Math.max(slowest.at, Math.min(...sameFrame.map((e) => e.processingStartAt)));
  const endAt = Math.min(paintedAt, Math.max(...sameFrame.map((e) => e.processingEndAt)));
  const busyMs = (event: EventOf<'event'>) => event.processingEndAt - event.processingStartAt;
  const busiest = sameFrame.reduce((a, b) => (busyMs(b) > busyMs(a) ? b : a), slowest);
  return {
    type: busiest.type,
    element: busiest.element || (sameFrame.find(({ element }) => element)?.element ?? ''),
    inputDelayMs: Math.round(startAt - slowest.at),
    processingMs: Math.round(Math.max(0, endAt - startAt)),
    presentationMs: Math.round(Math.max(0, paintedAt - Math.max(startAt, endAt))),
  };
}
