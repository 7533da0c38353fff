// A patient warm-up round that records what each side asks for. Its CPU is not slowed, so that
// several can run at once, and its timings are never shown.
import { type Exchange, recordExchanges } from '../../browser/exchanges.ts';
import type { LoadDetail } from '../../browser/load-detail.ts';
import { pageSampler } from '../../browser/page-sampler.ts';
import type { Trip } from '../../browser/trip.ts';
import type { Journey, PageTools } from '../../config/journey.ts';
import { type BySide, SIDES, type SideName } from '../../config/sides.ts';
import { takeRound } from '../../sampling/rounds.ts';
import type { Sample } from '../../sampling/sample.ts';
import { TIMED_OUT, within } from '../../system/timeouts.ts';
import type { Session } from '../session.ts';
import type { PlannedTest } from '../tests.ts';
import { Doubt } from './doubt.ts';

const HEADERS_WAIT_MS = 5000;

export interface Survey {
  samples: Sample<LoadDetail>[];
  exchanges: BySide<Exchange[]>;
}

/** Throws a `Doubt` if a load fails, or if more than its requests could set the sides apart. */
export async function survey(session: Session, test: PlannedTest): Promise<Survey> {
  const { id, viewport } = test.settings;
  const found: Survey = { samples: [], exchanges: { baseline: [], candidate: [] } };
  const recordings = new Map<SideName, () => Promise<Exchange[]>>();
  let asksForSide = false;
  // A scenario that asks which side it is on may well turn a feature on for one of them.
  const journey = onAskingForSide(test.scenario.journey, () => {
    asksForSide = true;
  });
  const sampler = pageSampler({
    ...session,
    viewport: { ...viewport, throttling: { ...viewport.throttling, cpuSlowdown: 1 } },
    timeoutMs: session.project.config.loadTimeoutMs,
    journey: {
      ...journey,
      beforeNavigate(tools) {
        recordings.set(tools.side, recordExchanges(tools.context));
        return journey.beforeNavigate?.(tools);
      },
    },
    async onTrip(trip) {
      if (trip.failure) throw new Doubt(`a load failed (${trip.failure.code})`);
      if (hasHiddenTraffic(trip))
        throw new Doubt('it has a service worker, a socket or an event stream');
      const { side } = trip.plan;
      const exchanges = await within(
        HEADERS_WAIT_MS,
        Promise.resolve(recordings.get(side)?.()),
        session.signal,
      );
      if (!exchanges || exchanges === TIMED_OUT) throw new Doubt('its requests could not be read');
      found.exchanges[side] = exchanges;
    },
  });
  await takeRound({
    test: id,
    sides: SIDES,
    sampler,
    onSample: (sample) => found.samples.push(sample),
    shouldRetry: () => false,
  });
  if (asksForSide) throw new Doubt('the scenario or a hook reads `side`');
  return found;
}

function hasHiddenTraffic({ visit }: Trip): boolean {
  return (
    visit.page.context().serviceWorkers().length > 0 ||
    visit.requests.some(({ type }) => type === 'WebSocket' || type === 'EventSource')
  );
}

function onAskingForSide(journey: Journey, notice: () => void): Journey {
  const watched =
    <Tools extends PageTools>(code: (tools: Tools) => unknown) =>
    (tools: Tools) =>
      code({
        ...tools,
        get side() {
          notice();
          return tools.side;
        },
      });
  const { beforeNavigate, ready, steps } = journey;
  return {
    ...journey,
    beforeNavigate: beforeNavigate && watched(beforeNavigate),
    ready: typeof ready === 'function' ? watched(ready) : ready,
    steps: steps && watched(steps),
  };
}
