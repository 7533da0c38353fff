// The visits that the checks make. They overlap, as most of a visit is waiting, but they load and
// are photographed strictly in order: if the baseline comes first and last, a clock or a counter
// that moved on for the candidate has moved on for the baseline too, and is known for noise.
import { isBotWall } from '../../browser/accessibility/bot-wall.ts';
import { maskedFailure } from '../../browser/failures.ts';
import { PageHabits } from '../../browser/page-habits.ts';
import { type TripPlan, withTrips } from '../../browser/trip.ts';
import type { SideName } from '../../config/sides.ts';
import { UNTHROTTLED } from '../../config/viewports.ts';
import { WARM_UP_ROUND } from '../../sampling/sample.ts';
import { shouldRetry } from '../../verdict/load-failures.ts';
import type { Session } from '../session.ts';
import { mayWrite, type PlannedTest } from '../tests.ts';
import { type Errand, examine, type Sighting } from './examine.ts';

/** Timers of a second or more are known and awaited, so this much quiet covers the rest. */
const PATIENCE_MS = 1000;
const ATTEMPTS_TO_EXAMINE = 2;

interface Turn {
  errand: Errand;
  loaded: Gate;
  photographed: Gate;
  ended: Gate;
}

type Gate = ReturnType<typeof gate>;

function gate() {
  let open = () => {};
  const opened = new Promise<void>((resolve) => {
    open = resolve;
  });
  return { open, opened };
}

/** Once a side has failed for good, its further errands are dropped. */
export async function runErrands(session: Session, test: PlannedTest, errands: Errand[]) {
  const turns = errands.map((errand) => ({
    errand,
    loaded: gate(),
    photographed: gate(),
    ended: gate(),
  }));
  const originOf = ({ errand }: Turn) => new URL(session.sites[errand.side].url).origin;
  const failed = new Set<SideName>();
  const pace = new PageHabits();

  async function take(turn: Turn, index: number): Promise<Sighting[]> {
    const earlier = turns.slice(0, index);
    const rivals = earlier.filter((each) => mayWrite(test) && originOf(each) === originOf(turn));
    try {
      await Promise.all([
        ...earlier.map(({ loaded }) => loaded.opened),
        ...rivals.map(({ ended }) => ended.opened),
      ]);
      if (failed.has(turn.errand.side)) return [];
      const sighting = await persist({ session, test, turn, earlier, pace });
      if (sighting.failures.page) failed.add(turn.errand.side);
      return [sighting];
    } finally {
      for (const each of [turn.loaded, turn.photographed, turn.ended]) each.open();
    }
  }
  const taking = turns.map(take);
  await Promise.allSettled(taking);
  return (await Promise.all(taking)).flat();
}

interface Outing {
  session: Session;
  test: PlannedTest;
  turn: Turn;
  earlier: Turn[];
  /** Knows how long the page takes where it works. */
  pace: PageHabits;
}

async function persist(outing: Outing): Promise<Sighting> {
  const habits = new PageHabits();
  const logs: string[] = [];
  for (let attempt = 1, lastDropped = ''; ; attempt++) {
    const sighting = await visit(outing, habits);
    const { page, ...others } = sighting.failures;
    const failure = page ?? Object.values(others)[0];
    // A resource that fails every time is part of the page, and no sign of a flaky one.
    const isHabit = attempt === 2 && sighting.dropped.includes(lastDropped);
    if (!failure) return { ...sighting, logs: isHabit ? [] : logs };

    logs.push(`${sighting.side}, attempt ${attempt}: ${failure.message}`);
    lastDropped = sighting.dropped[0] ?? '';
    const hasTries = page
      ? shouldRetry([{ round: WARM_UP_ROUND, attempt, failure }])
      : attempt < ATTEMPTS_TO_EXAMINE;
    if (!hasTries || sighting.isBlocked) return { ...sighting, logs };
  }
}

function visit(outing: Outing, habits: PageHabits): Promise<Sighting> {
  const { session, test, turn, earlier, pace } = outing;
  const { browser, signal, mask } = session;
  return withTrips(browser, [planOf(outing)], signal, async ([trip]) => {
    if (!trip) throw new Error('The trip was not taken.');
    const inTurn = async <T>(photograph: () => Promise<T>) => {
      await Promise.all(earlier.map(({ photographed }) => photographed.opened));
      return photograph().finally(turn.photographed.open);
    };
    const isBlocked = trip.failure?.code !== 'PAGE_HUNG' && (await isBotWall(trip.visit.page));
    const sighting = await examine(session, test, trip, { ...turn.errand, inTurn });
    // Only now, since scrolling asks for more.
    habits.learn([trip]);
    if (!trip.failure) pace.learn([trip]);
    await session.noteTrip(test, trip);
    if (trip.failure) sighting.failures.page = maskedFailure(trip.failure, mask);
    return { ...sighting, isBlocked };
  });
}

function planOf({ session, test, turn, pace }: Outing): TripPlan {
  const { journey } = test.scenario;
  const { side } = turn.errand;
  const timeoutMs = session.project.config.loadTimeoutMs;
  return {
    side,
    site: session.sites[side],
    viewport: { ...test.settings.viewport, throttling: UNTHROTTLED },
    journey: {
      ...journey,
      async beforeNavigate(tools) {
        await journey.beforeNavigate?.(tools);
        tools.page.once('load', turn.loaded.open);
      },
    },
    timeoutMs,
    limitMs: pace.limitMs(timeoutMs),
    patienceMs: PATIENCE_MS,
  };
}
