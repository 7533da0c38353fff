// The untimed visits behind the validity and ruin gates. Each kind is made twice, to show its noise.

import { availableParallelism } from 'node:os';
import { type Trip, type TripPlan, withTrips } from '../../browser/trip.ts';
import { ordinaryIdentity } from '../../browser/user-agent.ts';
import type { Session } from '../../compare/session.ts';
import type { PlannedTest } from '../../compare/tests.ts';
import { SIDES, type SideName } from '../../config/sides.ts';
import { orderOfRound } from '../../sampling/order.ts';
import { messageOf } from '../../system/errors.ts';
import { readBundle } from '../../system/paths.ts';
import { TIMED_OUT, within } from '../../system/timeouts.ts';
import type { Inspection, Probe } from '../../verdict/gates/evidence.ts';
import { checkCloaking, otherAgents } from './fetch-as.ts';
import { inspect, LATEST_TIMER_MS, linger } from './inspect.ts';

const VISITS = 2;
const ATTEMPTS = 3;

export async function probePage(session: Session, test: PlannedTest): Promise<Probe> {
  try {
    return {
      ordinary: await visitBoth(session, test, false),
      testBrowser: await visitBoth(session, test, true),
      cloaking: await checkCloaking(session, test),
    };
  } catch (error) {
    session.signal.throwIfAborted();
    // Playwright's further lines list the request's headers.
    return { error: session.mask(messageOf(error).split('\n')[0] ?? '') };
  }
}

async function visitBoth(session: Session, test: PlannedTest, isTestBrowser: boolean) {
  const seen: Record<SideName, Inspection[]> = { baseline: [], candidate: [] };
  for (let visit = 1, failures = 0; visit <= VISITS; ) {
    const plans = orderOfRound(SIDES, visit).map((side) =>
      planOf(session, test, side, isTestBrowser),
    );
    try {
      const inspections = await withTrips(session.browser, plans, session.signal, (trips) =>
        inspectBoth(trips, session, !isTestBrowser),
      );
      for (const { side, inspection } of inspections) seen[side].push(inspection);
      visit++;
    } catch (error) {
      if (++failures === ATTEMPTS || session.signal.aborted) throw error;
    }
  }
  return seen;
}

function planOf(
  session: Session,
  test: PlannedTest,
  side: SideName,
  isTestBrowser: boolean,
): TripPlan {
  const { journey } = test.scenario;
  const { viewport } = test.settings;
  // The sides must linger together, and one core has no room for two slowed pages.
  const cpuSlowdown = availableParallelism() < 2 ? 1 : viewport.throttling.cpuSlowdown;
  const site = session.sites[side];
  const { userAgent } = ordinaryIdentity(session.browser.version(), viewport.mobile);
  const headers = { ...site.headers, 'user-agent': otherAgents(userAgent).Lighthouse };
  return {
    side,
    site: isTestBrowser ? { ...site, headers } : site,
    viewport: { ...viewport, throttling: { ...viewport.throttling, cpuSlowdown } },
    timeoutMs: session.project.config.loadTimeoutMs,
    journey: {
      ...journey,
      steps: undefined,
      async beforeNavigate(tools) {
        await journey.beforeNavigate?.(tools);
        if (isTestBrowser) await tools.page.addInitScript(readBundle('test-browser'));
      },
    },
  };
}

async function inspectBoth(trips: Trip[], session: Session, withInput: boolean) {
  const failed = trips.find(({ failure }) => failure);
  if (failed) throw new Error(`On the ${failed.plan.side}: ${failed.failure?.message}`);
  const inspectAll = async () => {
    if (withInput) await linger(trips, session.signal);
    return Promise.all(
      trips.map(async (trip) => ({
        side: trip.plan.side,
        inspection: await inspect(trip, session, { withInput }),
      })),
    );
  };
  const limitMs = 2 * LATEST_TIMER_MS + session.project.config.loadTimeoutMs;
  const inspections = await within(limitMs, inspectAll(), session.signal);
  if (inspections === TIMED_OUT) throw new Error('The page stopped responding after its load.');
  return inspections;
}
