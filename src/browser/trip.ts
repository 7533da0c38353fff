// A journey, taken on one side in one visit. Timing, screenshots and scans all start from here.

import type { Browser } from 'playwright-core';
import type { Journey, PageTools } from '../config/journey.ts';
import type { SideName } from '../config/sides.ts';
import type { Viewport } from '../config/viewports.ts';
import type { Failure } from '../sampling/sample.ts';
import { collectGarbageIfDue } from '../system/garbage.ts';
import { TIMED_OUT, within } from '../system/timeouts.ts';
import { addressOn, otherPage } from './addresses.ts';
import { pageHung, stateFailure, stepFailed } from './failures.ts';
import type { PageState } from './in-page/messages.ts';
import { type Expectation, type LoadSoFar, lcpSizeOf, PATIENT_QUIET_MS } from './settling.ts';
import { openVisit, type SiteAccess, type Visit } from './visit.ts';
import { Watch, watchTogether } from './watch.ts';

/** All of a scenario's steps together get this many times the limit of one load. */
const STEPS_ALLOWANCE = 4;

export interface TripPlan {
  side: SideName;
  site: SiteAccess;
  viewport: Viewport;
  journey: Journey;
  /** The configured limit of one load. Steps time out at half of it. */
  timeoutMs: number;
  /** A tighter limit, once we know how long the page takes. */
  limitMs?: number;
  /** What a warm-up showed of the load, and of the time after the last step. Else be patient. */
  expected?: { load: Expectation; afterSteps: Expectation };
  patienceMs?: number;
}

export interface Trip {
  plan: TripPlan;
  visit: Visit;
  failure?: Failure;
  /** The load as it stood when it had settled, before any step. */
  loaded?: LoadSoFar & { state: PageState; redirectedTo?: string; endedAt: number };
  annotations: { name: string; at: number }[];
  afterSteps?: LoadSoFar;
}

/**
 * Takes these trips at the same time, starting them in order, and hands them to `use` with their
 * pages still open and settled. A trip that went wrong has a `failure`; nothing is thrown for it.
 */
export async function withTrips<T>(
  browser: Browser,
  plans: TripPlan[],
  signal: AbortSignal,
  use: (trips: Trip[]) => T | Promise<T>,
): Promise<T> {
  const opening = plans.map((plan) => openTrip(browser, plan));
  try {
    const trips = await Promise.all(opening);
    const forEach = (step: (trip: Trip) => Promise<unknown>) =>
      Promise.all(working(trips).map(step));
    await forEach((trip) => prepare(trip, signal));
    await forEach(slowDown);
    await load(working(trips), signal);
    if (plans.some(({ journey }) => journey.steps)) {
      await forEach((trip) => takeSteps(trip, signal));
      await settleAfterSteps(working(trips), signal);
    }
    return await use(trips);
  } finally {
    await Promise.allSettled(opening.map(async (trip) => (await trip).visit.close()));
    collectGarbageIfDue();
  }
}

const working = (trips: Trip[]) => trips.filter(({ failure }) => !failure);

async function openTrip(browser: Browser, plan: TripPlan): Promise<Trip> {
  const visit = await openVisit(browser, plan.site, plan.viewport, { notesTimers: !plan.expected });
  visit.page.setDefaultTimeout(plan.timeoutMs / 2);
  visit.page.setDefaultNavigationTimeout(plan.timeoutMs);
  return { plan, visit, annotations: [] };
}

async function prepare(trip: Trip, signal: AbortSignal): Promise<void> {
  const { reset, beforeNavigate } = trip.plan.journey;
  if (!reset && !beforeNavigate) return;
  await runUserCode(trip, signal, async (tools) => {
    await reset?.({ side: tools.side, baseURL: tools.baseURL });
    await beforeNavigate?.(tools);
  });
}

/** Done last, because a slowed page keeps a core busy even while it is empty. */
async function slowDown({ visit, plan }: Trip): Promise<void> {
  const rate = plan.viewport.throttling.cpuSlowdown;
  if (rate > 1) await visit.cdp.send('Emulation.setCPUThrottlingRate', { rate });
}

function watch({ visit, plan }: Trip, phase: 'load' | 'afterSteps'): Watch {
  return new Watch(visit, {
    expected: plan.expected?.[phase] ?? null,
    limitMs: plan.limitMs ?? plan.timeoutMs,
    patienceMs: plan.patienceMs ?? PATIENT_QUIET_MS,
  });
}

async function load(trips: Trip[], signal: AbortSignal): Promise<void> {
  const loads = trips.map((trip) => {
    const url = addressOn(trip.plan.site.url, trip.plan.journey.path);
    // Whatever goes wrong shows in the network log, where the watch finds it.
    trip.visit.cdp.send('Page.navigate', { url }).catch(() => {});
    return { trip, url, watch: watch(trip, 'load') };
  });
  const watches = loads.map((each) => each.watch);
  await watchTogether(watches, signal);
  const waiting = loads.filter(({ trip, watch }) => trip.plan.journey.ready && !watch.failure);
  await Promise.all(waiting.map(({ trip }) => awaitReady(trip, signal)));
  const patient = loads.filter(({ trip, watch }) => !trip.plan.expected && !watch.failure);
  const largestSeen = Math.max(0, ...patient.map(({ watch }) => lcpSizeOf(watch.load)));
  for (const { watch } of patient) watch.load.largestSeen = largestSeen;
  if (waiting.length + patient.length > 0) await watchTogether(watches, signal);

  const endedAt = Date.now();
  const inspect = async ({ trip, url, watch }: (typeof loads)[number]) => {
    trip.failure = watch.failure ?? trip.failure;
    if (watch.failure) return;
    const asked = trip.visit.probe.inspect().catch(() => null);
    const state = await within(trip.plan.timeoutMs / 2, asked, signal);
    if (state === TIMED_OUT || !state) {
      trip.failure ??= pageHung();
      return;
    }
    const { events, requests } = watch.load;
    const soFar = { ...watch.load, events: [...events], requests: [...requests] };
    trip.loaded = { ...soFar, state, endedAt, redirectedTo: otherPage(url, state.url) };
    trip.failure = stateFailure(url, state) ?? trip.failure;
  };
  await Promise.all(loads.map(inspect));
}

function awaitReady(trip: Trip, signal: AbortSignal): Promise<void> {
  const { ready } = trip.plan.journey;
  return runUserCode(trip, signal, (tools) =>
    typeof ready === 'string' ? tools.page.locator(ready).first().waitFor() : ready?.(tools),
  );
}

function takeSteps(trip: Trip, signal: AbortSignal): Promise<void> {
  const annotate = (name: string) => {
    trip.annotations.push({ name: String(name), at: Date.now() });
  };
  return runUserCode(trip, signal, async (tools) => {
    await trip.visit.probe.watchMutations();
    await trip.plan.journey.steps?.({ ...tools, annotate });
  });
}

async function settleAfterSteps(trips: Trip[], signal: AbortSignal): Promise<void> {
  const watches = trips.map((trip) => watch(trip, 'afterSteps'));
  await watchTogether(watches, signal);
  trips.forEach((trip, index) => {
    trip.afterSteps = watches[index]?.load;
    trip.failure = watches[index]?.failure;
  });
}

async function runUserCode(trip: Trip, signal: AbortSignal, code: (tools: PageTools) => unknown) {
  const { page, origin } = trip.visit;
  const { side, viewport, journey, timeoutMs } = trip.plan;
  const run = async () => code({ page, context: page.context(), side, baseURL: origin, viewport });
  const limitMs = timeoutMs * STEPS_ALLOWANCE;
  try {
    if ((await within(limitMs, run(), signal)) === TIMED_OUT) {
      throw new Error(`The scenario had not ended after ${limitMs / 1000} s.`);
    }
  } catch (error) {
    signal.throwIfAborted();
    trip.failure = stepFailed(error, journey.filePath, trip.annotations.at(-1)?.name);
  }
}
