// When is a load over? The `load` event waits for images nobody sees, and fires under a spinner.
// So a patient warm-up learns what the page does, and timed loads stop once they have seen that.
import type { PageEvent } from './in-page/messages.ts';
import type { LoggedRequest } from './network-log.ts';
import { byDocument, ofKind } from './probe.ts';

/** Quiet that ends a warm-up load. */
export const PATIENT_QUIET_MS = 2000;
/** Quiet that ends a load which has done all that was expected: time to act on a last response. */
const BRIEF_QUIET_MS = 120;
const PAUSE_ALLOWANCE = 1.25;
/** Shifts, tasks and new requests that go on for this long are the page's background life. */
const RESTLESS_MS = 10_000;
/** How much of that life is sampled. */
const RESTLESS_SAMPLE_MS = 3000;
const OFFSCREEN_IMAGE_WAIT_MS = 5000;
const LONGEST_TIMER_MS = 6000;
/** A call to a server that stays open for this long is a long poll or a stream. */
export const ENDLESS_AFTER_MS = 15_000;
const INVISIBLE_SHIFT = 0.001;

const NEEDED_TO_RENDER = new Set(['Script', 'Stylesheet', 'Font']);
const CONTENT = new Set(['document', 'ready', 'paint', 'lcp', 'input']);
const CALLS = new Set(['Fetch', 'XHR', 'Document']);

/** What a load has done so far. All times are epoch milliseconds. */
export interface LoadSoFar {
  startedAt: number;
  events: readonly PageEvent[];
  requests: readonly LoggedRequest[];
  timers: readonly [setAt: number, dueAt: number][];
  /** Quiet that ends this load when nothing is known of the page. */
  patienceMs: number;
  /** The largest paint that any side has shown. A side far short of it may have more to come. */
  largestSeen?: number;
}

/** What the warm-up showed of one side. */
export interface Expectation {
  /** From the start to the last thing worth seeing. */
  activeMs: number;
  /** A load that passes these later or sooner, as on a server that has warmed up, ends so too. */
  landmarks?: Landmarks;
  /** The longest that the page has paused and then done more. After a longer pause it is done. */
  pauseMs?: number;
  /** A load whose largest paint is much smaller than this is still under its spinner. */
  lcpSize: number;
  /** Paths of requests that never end. */
  endless: ReadonlySet<string>;
}

/** Milliseconds from the start to the first byte, and to the end of parsing. */
export type Landmarks = [firstByteMs: number, parsedMs: number];

export function landmarksOf({ startedAt, events }: LoadSoFar): Landmarks | undefined {
  const ready = ofKind(events, 'ready').at(-1);
  return ready && [ready.firstByteAt - startedAt, ready.at - startedAt];
}

function expectedEnd(load: LoadSoFar, { activeMs, landmarks }: Expectation): number {
  const own = landmarks && landmarksOf(load);
  const lateMs = own ? Math.max(own[0] - landmarks[0], own[1] - landmarks[1]) : 0;
  return load.startedAt + activeMs + lateMs;
}

export const pathOf = ({ url }: LoggedRequest): string => new URL(url).pathname;

export function isAsset({ type, priority }: LoggedRequest): boolean {
  return NEEDED_TO_RENDER.has(type) || (type === 'Image' && priority.endsWith('High'));
}

export function isParsed({ events, requests }: LoadSoFar): boolean {
  const isLeaving = requests.some(({ isPage, endedAt }) => isPage && endedAt === null);
  return !isLeaving && ofKind(byDocument(events).at(-1) ?? [], 'ready').length > 0;
}

export function lcpSizeOf({ events }: LoadSoFar): number {
  return ofKind(byDocument(events).at(-1) ?? [], 'lcp').at(-1)?.size ?? 0;
}

type Span = [from: number, to: number];

/** When an event kept the page busy. Null for one that is no sign of activity. */
function activeSpanOf(event: PageEvent): Span | null {
  if (event.kind === 'task') return [event.at, event.at + event.durationMs];
  const counts = event.kind === 'shift' ? event.value > INVISIBLE_SHIFT : CONTENT.has(event.kind);
  return counts ? [event.at, event.at] : null;
}

/** When the page last painted, shifted, ran a long task or asked for a script. */
export function lastActivityAt({ startedAt, events, requests }: LoadSoFar): number {
  let contentAt = startedAt;
  let stirredAt = startedAt;
  for (const event of events) {
    const [, until = 0] = activeSpanOf(event) ?? [];
    if (CONTENT.has(event.kind)) contentAt = Math.max(contentAt, until);
    else stirredAt = Math.max(stirredAt, until);
  }
  for (const { type, startedAt: askedAt, endedAt, isRepeat } of requests) {
    if (type !== 'Script' || isRepeat || askedAt > contentAt + RESTLESS_MS) continue;
    stirredAt = Math.max(stirredAt, askedAt);
    contentAt = Math.max(contentAt, endedAt !== null && askedAt <= contentAt ? endedAt : 0);
  }
  const isRestless = stirredAt > contentAt + RESTLESS_MS;
  return isRestless ? contentAt + RESTLESS_SAMPLE_MS : Math.max(contentAt, stirredAt);
}

/** Whether the page was still at it after the part of its life that is sampled. */
export function neverRests(load: LoadSoFar): boolean {
  const activeAt = lastActivityAt(load);
  return load.events.some((event) => (activeSpanOf(event)?.[1] ?? 0) > activeAt);
}

/** The requests, ended or not, that could change what the user sees. */
export function awaitedRequests(load: LoadSoFar, expected: Expectation | null, now: number) {
  const activeAt = lastActivityAt(load);
  const isOnTrack = expected !== null && isAsExpected(load, expected);
  const askedBy = isOnTrack
    ? Math.max(activeAt, expectedEnd(load, expected))
    : activeAt + RESTLESS_MS;
  return load.requests.filter((request) => {
    const { type, startedAt, endedAt, isPage, isRepeat } = request;
    if (isPage) return true;
    if (endedAt === null && expected?.endless.has(pathOf(request))) return false;
    if (isAsset(request)) return startedAt <= activeAt + (isRepeat ? 0 : RESTLESS_MS);
    if (type === 'Image')
      return !isOnTrack && (endedAt ?? now) < activeAt + OFFSCREEN_IMAGE_WAIT_MS;
    if (!CALLS.has(type)) return false;
    if (!expected && endedAt === null && now - startedAt > ENDLESS_AFTER_MS) return false;
    return startedAt <= (isRepeat ? Math.min(askedBy, activeAt + load.patienceMs) : askedBy);
  });
}

/** The time at which the load is over if nothing more happens; Infinity while it must go on. */
export function settlesAt(load: LoadSoFar, expected: Expectation | null, now: number): number {
  if (!isParsed(load)) return Infinity;
  const activeAt = lastActivityAt(load);
  const busyUntil = awaitedRequests(load, expected, now).reduce(
    (latest, { endedAt }) => Math.max(latest, endedAt ?? Infinity),
    activeAt,
  );
  const expectedUntil = expected ? expectedEnd(load, expected) : 0;
  if (expected && isAsExpected(load, expected)) {
    const pausedUntil = busyUntil + PAUSE_ALLOWANCE * (expected.pauseMs ?? Infinity);
    return Math.max(busyUntil, Math.min(expectedUntil, pausedUntil)) + BRIEF_QUIET_MS;
  }
  const timersDueAt = load.timers
    .filter(([setAt, dueAt]) => setAt <= activeAt + 1000 && dueAt - setAt <= LONGEST_TIMER_MS)
    .reduce((latest, [, dueAt]) => Math.max(latest, dueAt + 500), 0);
  return Math.max(busyUntil + patienceFor(load, expected), expectedUntil, timersDueAt);
}

/** The longest stretch, before its last activity, in which a load showed no sign of more to come. */
export function longestPauseOf(load: LoadSoFar, expected: Expectation, now: number): number {
  const activeAt = lastActivityAt(load);
  const spans = [
    ...load.events.map(activeSpanOf).filter((span) => span !== null),
    ...awaitedRequests(load, expected, now).map(
      ({ startedAt, endedAt }): Span => [startedAt, endedAt ?? now],
    ),
    [activeAt, activeAt] satisfies Span,
  ].sort(([one], [other]) => one - other);
  let [longestMs, busyUntil] = [0, load.startedAt];
  for (const [from, to] of spans.filter(([from]) => from <= activeAt)) {
    longestMs = Math.max(longestMs, from - busyUntil);
    busyUntil = Math.max(busyUntil, to);
  }
  return longestMs;
}

function patienceFor(load: LoadSoFar, expected: Expectation | null): number {
  if (lcpSizeOf(load) < (expected?.lcpSize ?? load.largestSeen ?? 0) / 2) return RESTLESS_MS;
  // Content can be pushed over these at any time, with nothing pending to show for it.
  const isListening = load.requests.some(
    ({ type }) => type === 'WebSocket' || type === 'EventSource',
  );
  return load.patienceMs * (isListening ? 3 : 1);
}

function isAsExpected(load: LoadSoFar, expected: Expectation): boolean {
  return lcpSizeOf(load) >= 0.9 * expected.lcpSize;
}
