import { setTimeout as sleep } from 'node:timers/promises';
import type { Failure } from '../sampling/sample.ts';
import { TIMED_OUT, within } from '../system/timeouts.ts';
import { documentFailure, pageCrashed, pageHung, timedOut, tooLarge } from './failures.ts';
import {
  awaitedRequests,
  type Expectation,
  isAsset,
  isParsed,
  type LoadSoFar,
  settlesAt,
} from './settling.ts';
import type { Visit } from './visit.ts';

const POLL_MS = 20;
/** A heavy page on a slow link gets this many times the limit, for as long as its bytes flow. */
const FLOWING_ALLOWANCE = 4;
const FLOWING_GAP_MS = 2000;

export interface WatchRules {
  /** Null for a patient watch of a page that we know nothing of. */
  expected: Expectation | null;
  limitMs: number;
  patienceMs: number;
}

/** Watches one visit from now until it settles or fails. */
export class Watch {
  readonly load: LoadSoFar;
  failure?: Failure;
  private bytes = 0;
  private lastByteAt = Date.now();

  constructor(
    private readonly visit: Visit,
    private readonly rules: WatchRules,
  ) {
    const { probe, requests } = visit;
    const { patienceMs } = rules;
    this.load = { startedAt: Date.now(), events: probe.events, requests, timers: [], patienceMs };
  }

  /** When the watch may end, as far as we know now. Sets `failure` if it has gone wrong. */
  endsAt(now: number): number {
    const { visit, load, rules } = this;
    if (visit.link.bytesReceived() > this.bytes) this.lastByteAt = now;
    this.bytes = visit.link.bytesReceived();

    const page = load.requests.findLast(({ isPage }) => isPage);
    // A link to a download starts a navigation and drops it, leaving the page as it was.
    const wasDownload = page?.error === 'net::ERR_ABORTED' && isParsed(load);
    if (page && !wasDownload) this.failure ??= documentFailure(page, visit.link.connectError());
    const huge = load.requests.find(({ isTooLarge }) => isTooLarge);
    if (huge) this.failure ??= tooLarge(huge);
    if (visit.hasCrashed()) this.failure ??= pageCrashed();

    const settledAt = settlesAt(load, rules.expected, now);
    if (this.failure || settledAt <= now || !this.isOutOfTime(now)) return settledAt;

    const [stuck] = this.pending(now);
    // In a warm-up, a request that never ends may be the page's habit. The sampler decides.
    if (!isParsed(load) || (stuck && rules.expected)) {
      this.failure = timedOut(stuck, now - load.startedAt);
    }
    return now;
  }

  /** Fetches what the page has yet to report. A page in an endless loop never answers. */
  async catchUp(signal: AbortSignal): Promise<boolean> {
    const { probe } = this.visit;
    const asked = Promise.all([probe.timers(), probe.flush()]).catch(() => null);
    const answer = await within(this.failure ? 1000 : this.rules.limitMs / 2, asked, signal);
    if (answer === TIMED_OUT && probe.events.length > 0) this.failure = pageHung();
    if (answer === TIMED_OUT || !answer) return this.isOutOfTime(Date.now());
    this.load.timers = answer[0];
    return true;
  }

  private pending(now: number) {
    const awaited = awaitedRequests(this.load, this.rules.expected, now);
    return awaited.filter(({ endedAt }) => endedAt === null);
  }

  private isOutOfTime(now: number): boolean {
    const { limitMs, expected } = this.rules;
    const elapsedMs = now - this.load.startedAt;
    const silentMs = now - this.lastByteAt;
    if (!expected && !isParsed(this.load) && silentMs > limitMs / 2) return true;
    if (elapsedMs < limitMs) return false;
    const isFlowing = silentMs < FLOWING_GAP_MS && this.pending(now).some(isAsset);
    return !isFlowing || elapsedMs > limitMs * FLOWING_ALLOWANCE;
  }
}

/** Ends when all have settled at once or failed, so that every side is watched equally long. */
export async function watchTogether(watches: Watch[], signal: AbortSignal): Promise<void> {
  const lastEnd = (now: number) =>
    Math.max(
      ...watches.map((watch) => {
        const endsAt = watch.failure ? 0 : watch.endsAt(now);
        return watch.failure ? 0 : endsAt;
      }),
    );
  for (;;) {
    const now = Date.now();
    const waitMs = lastEnd(now) - now;
    if (waitMs <= 0) {
      const unsure = watches.filter(({ failure }) => !failure || failure.code === 'LOAD_TIMEOUT');
      const answered = await Promise.all(unsure.map((watch) => watch.catchUp(signal)));
      const isCurrent = unsure.every((watch, index) => answered[index] || watch.failure);
      if (isCurrent && lastEnd(now) <= now) return;
    }
    await sleep(Math.max(1, Math.min(waitMs, POLL_MS)), undefined, { signal });
  }
}
