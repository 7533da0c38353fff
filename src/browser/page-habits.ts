// What the loads of one test have taught us about its page, and what follows for the next load.

import type { SideName } from '../config/sides.ts';
import { requestDropped, timedOut, wasDropped } from './failures.ts';
import type { LoggedRequest } from './network-log.ts';
import {
  awaitedRequests,
  ENDLESS_AFTER_MS,
  type Landmarks,
  type LoadSoFar,
  landmarksOf,
  lastActivityAt,
  lcpSizeOf,
  longestPauseOf,
  pathOf,
} from './settling.ts';
import type { Trip, TripPlan } from './trip.ts';

/** A warm-up can be slow enough to hide a pause, so two timed loads are watched as long as it was. */
const LOADS_TO_KNOW_PAUSES = 3;

interface SideHabits {
  loads: number;
  pauseMs: number;
  activeMs: number;
  landmarks?: Landmarks;
  lcpSize: number;
  endless: Set<string>;
  /** Resources that failed in two warm-ups running: part of the page, and no accident. */
  alwaysDropped: Set<string>;
  droppedOnce: Set<string>;
}

const noHabits = (): SideHabits => ({
  loads: 0,
  pauseMs: 0,
  activeMs: 0,
  lcpSize: 0,
  endless: new Set(),
  alwaysDropped: new Set(),
  droppedOnce: new Set(),
});

export class PageHabits {
  private readonly sides = { baseline: noHabits(), candidate: noHabits() };
  private longestMs: number | undefined;
  private afterStepsMs = 0;

  /** Once one side has loaded, a side that hangs need not be given the whole time-out again. */
  limitMs(timeoutMs: number): number {
    if (this.longestMs === undefined) return timeoutMs;
    return Math.max(timeoutMs / 3, 3 * Math.max(this.longestMs, this.afterStepsMs) + 2000);
  }

  /** Sides that load together wait for each other. One that loads alone takes the longer time. */
  expectationOf(side: SideName, isAlone: boolean): NonNullable<TripPlan['expected']> {
    const { activeMs, landmarks, lcpSize, endless, loads, pauseMs } = this.sides[side];
    const length = isAlone
      ? { activeMs: this.longestMs ?? 0 }
      : { activeMs, pauseMs: loads >= LOADS_TO_KNOW_PAUSES ? pauseMs : undefined };
    return {
      load: { ...length, landmarks, lcpSize, endless },
      afterSteps: { activeMs: this.afterStepsMs, lcpSize: 0, endless },
    };
  }

  /** Learns from warm-up trips, and fails those whose requests went wrong on their side alone. */
  learn(trips: Trip[]): void {
    this.afterStepsMs = Math.max(0, ...trips.map(({ afterSteps }) => busyMs(afterSteps)));
    for (const trip of trips) {
      const habits = this.sides[trip.plan.side];
      const dropped = droppedIn(trip).map(pathOf);
      habits.alwaysDropped = new Set(dropped.filter((path) => habits.droppedOnce.has(path)));
      habits.droppedOnce = new Set(dropped);
      habits.endless = new Set(unfinishedIn(trip).map(pathOf));
      this.checkDropped(trip);
      trip.failure ??= stuckOnOneSide(trip, trips);
      if (trip.failure || !trip.loaded) continue;
      habits.lcpSize = lcpSizeOf(trip.loaded);
      habits.landmarks = landmarksOf(trip.loaded);
      habits.activeMs = lastActivityAt(trip.loaded) - trip.loaded.startedAt;
      this.longestMs = Math.max(this.sides.baseline.activeMs, this.sides.candidate.activeMs);
    }
  }

  notePauses({ plan: { side }, loaded, failure }: Trip): void {
    if (failure || !loaded) return;
    const habits = this.sides[side];
    const pauseMs = longestPauseOf(loaded, this.expectationOf(side, false).load, loaded.endedAt);
    habits.pauseMs = Math.max(habits.pauseMs, pauseMs);
    habits.loads++;
  }

  checkDropped(trip: Trip): void {
    const { alwaysDropped } = this.sides[trip.plan.side];
    const lost = droppedIn(trip).find((request) => !alwaysDropped.has(pathOf(request)));
    if (lost) trip.failure ??= requestDropped(lost);
  }
}

function droppedIn({ visit }: Trip): LoggedRequest[] {
  return visit.requests.filter(
    (each) => each.url.startsWith(`${visit.origin}/`) && wasDropped(each),
  );
}

function unfinishedIn({ visit }: Trip): LoggedRequest[] {
  const longAgo = Date.now() - ENDLESS_AFTER_MS;
  return visit.requests.filter(
    ({ endedAt, startedAt }) => endedAt === null && startedAt <= longAgo,
  );
}

/** A request that ends on one side only is no long poll, and may have left a spinner as the LCP. */
function stuckOnOneSide(trip: Trip, trips: Trip[]) {
  const others = trips.filter((other) => other !== trip).flatMap(({ visit }) => visit.requests);
  const stuck = unfinishedIn(trip).find((request) => {
    const twins = others.filter((other) => pathOf(other) === pathOf(request));
    return twins.length > 0 && twins.every(({ endedAt }) => endedAt !== null);
  });
  return stuck && timedOut(stuck, Date.now() - stuck.startedAt);
}

/** How long the page went on working, or asking for things, after a scenario's last step. */
function busyMs(load: LoadSoFar | undefined): number {
  if (!load) return 0;
  const asked = awaitedRequests(load, null, Date.now()).filter(
    ({ startedAt, isRepeat }) => !isRepeat && startedAt < load.startedAt + load.patienceMs,
  );
  return (
    Math.max(lastActivityAt(load), ...asked.map(({ startedAt }) => startedAt)) - load.startedAt
  );
}
