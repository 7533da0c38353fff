import { availableParallelism } from 'node:os';
import type { Browser } from 'playwright-core';
import type { Journey } from '../config/journey.ts';
import type { SideName } from '../config/sides.ts';
import type { Viewport } from '../config/viewports.ts';
import type { Sampler } from '../sampling/rounds.ts';
import { WARM_UP_ROUND } from '../sampling/sample.ts';
import { type Masker, maskerFor } from '../system/secrets.ts';
import type { LoadDetail } from './load-detail.ts';
import { measurementOf } from './measurement.ts';
import { PageHabits } from './page-habits.ts';
import { neverRests } from './settling.ts';
import { secretsInState } from './sign-in.ts';
import { type Trip, withTrips } from './trip.ts';
import type { SiteAccess } from './visit.ts';

export interface PageSamplerOptions {
  browser: Browser;
  sites: Record<SideName, SiteAccess>;
  viewport: Viewport;
  journey: Journey;
  timeoutMs: number;
  mask: Masker;
  signal: AbortSignal;
  /** Whether a round's sides load at the same time. By default they do, given a core each. */
  together?: boolean;
  /** Whether the servers and the browser have met this page already, so that its warm-up may count. */
  isWarm?: boolean;
  /** Called with each trip while its page is still open. */
  onTrip?: (trip: Trip) => Promise<void>;
}

/** Measures one test in the browser. It must be given a warm-up round first. */
export function pageSampler(options: PageSamplerOptions): Sampler<SideName, LoadDetail> {
  const { browser, sites, viewport, journey, timeoutMs, signal } = options;
  const together = options.together ?? availableParallelism() >= 2;
  const habits = new PageHabits();
  return {
    async measure({ order, round, attempt }, record) {
      const isWarmUp = round === WARM_UP_ROUND;
      const plans = order.map((side) => ({
        side,
        site: sites[side],
        viewport,
        journey,
        timeoutMs,
        limitMs: habits.limitMs(timeoutMs),
        expected: isWarmUp ? undefined : habits.expectationOf(side, !together),
      }));
      // Warm-ups are not timed, so they always load together.
      for (const batch of together || isWarmUp ? [plans] : plans.map((plan) => [plan])) {
        await withTrips(browser, batch, signal, async (trips) => {
          if (isWarmUp) habits.learn(trips);
          for (const trip of trips) habits.checkDropped(trip);
          const mayCount = isWarmUp && attempt === 1 && options.isWarm && together;
          const isCounted = mayCount && trips.every(isLikeLaterLoads);
          for (const trip of trips) {
            habits.notePauses(trip);
            await options.onTrip?.(trip);
            const seen = measurementOf(trip, await alsoMaskingCookies(trip, options.mask));
            record(trip.plan.side, { ...seen, ...(isCounted && { isCounted }) });
          }
        });
      }
    },
  };
}

/** A warm-up is watched for longer. That delays a scenario's steps, and adds to a restless page's TBT. */
function isLikeLaterLoads({ plan, loaded, failure }: Trip): boolean {
  return !failure && !plan.journey.steps && loaded !== undefined && !neverRests(loaded);
}

/** Hooks and the site itself set cookies that the config knows nothing of. */
async function alsoMaskingCookies({ visit }: Trip, mask: Masker): Promise<Masker> {
  const cookies = await visit.page
    .context()
    .cookies()
    .catch(() => []);
  const maskCookies = maskerFor(secretsInState({ cookies, origins: [] }));
  return (text) => maskCookies(mask(text));
}
