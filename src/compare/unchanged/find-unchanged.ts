// Finds the tests that need no rounds: both sides send them the same bytes, equally soon.
// Any doubt, a failure included, only means that the test is sampled as usual.

import { availableParallelism } from 'node:os';
import { isDeepStrictEqual } from 'node:util';
import pMap from 'p-map';
import { addressOn } from '../../browser/addresses.ts';
import type { LoadDetail } from '../../browser/load-detail.ts';
import { headersFor, type SiteAccess } from '../../browser/visit.ts';
import { type BySide, bySide } from '../../config/sides.ts';
import type { Sample } from '../../sampling/sample.ts';
import type { Question } from '../../sites/hosting/replay.ts';
import type { Site } from '../../sites/site.ts';
import { messageOf } from '../../system/errors.ts';
import { serverMarginOf } from '../../verdict/server-times.ts';
import type { TimingPlan } from '../../verdict/timing-plan.ts';
import { labelOf, type Session } from '../session.ts';
import { mayWrite, type PlannedTest } from '../tests.ts';
import { Doubt, TimeDoubt } from './doubt.ts';
import { pairRequests } from './pairing.ts';
import { type Survey, survey } from './survey.ts';
import { TwinServers } from './twin-servers.ts';

/** Servers are timed between batches, when no browser is at work. */
const BATCH = 24;
/** A survey mostly waits. */
const SURVEYS_AT_ONCE = Math.min(8, 2 * availableParallelism());
const MOST_DOUBTS_SHOWN = 5;

export interface UnchangedSearch {
  sides: BySide<Site>;
  plan: TimingPlan;
  /** Gets the warm-up of each unchanged test, marked as such. */
  onSample: (sample: Sample<LoadDetail>) => void;
}

export interface Sorted {
  unchanged: Set<PlannedTest>;
  /** Those whose servers were seen to differ in speed, if only now and then. */
  uneven: Set<PlannedTest>;
}

export const unsorted = (): Sorted => ({ unchanged: new Set(), uneven: new Set() });

export async function findUnchanged(
  session: Session,
  tests: readonly PlannedTest[],
  { sides, plan, onSample }: UnchangedSearch,
): Promise<Sorted> {
  const { unchanged, uneven } = unsorted();
  const { baseline, candidate } = bySide((side) => readableStateOf(session.sites[side]));
  const isOurs = sides.baseline.servedByUs && sides.candidate.servedByUs;
  // A budget holds whether or not anything changed, so it needs real values.
  const hasBudgets = Object.keys(plan.budgets).length > 0;
  if (!isOurs || hasBudgets || !isDeepStrictEqual(baseline, candidate)) return unsorted();

  const marginMs = serverMarginOf(plan);
  const servers = new TwinServers(sides, marginMs, session.signal);
  const doubts = new Map<PlannedTest, string>();
  const noting = (test: PlannedTest) => (error: unknown) => {
    session.signal.throwIfAborted();
    if (error instanceof TimeDoubt) uneven.add(test);
    doubts.set(
      test,
      error instanceof Doubt
        ? error.message
        : `a check failed (${messageOf(error).split('\n')[0]})`,
    );
  };

  async function look(test: PlannedTest): Promise<Survey> {
    const message = `${labelOf(test)}: looking for a change (${tests.indexOf(test) + 1} of ${tests.length})`;
    session.onProgress({ kind: 'status', message });
    await servers.comparePage(bySide((side) => firstRequestOf(test, session.sites[side])));
    return survey(session, test);
  }

  async function confirm(test: PlannedTest, { exchanges, samples }: Survey): Promise<void> {
    const requests = pairRequests(
      bySide((side) => ({
        origin: new URL(sides[side].url).origin,
        exchanges: exchanges[side],
        anonymiser: servers.anonymisers[side],
      })),
    );
    await servers.compareRequests(requests);
    const proof = { requests: requests.length, marginMs };
    for (const { detail, ...sample } of samples) {
      onSample({ ...sample, detail: detail && { ...detail, unchanged: proof } });
    }
    unchanged.add(test);
  }

  for (const batch of batchesOf(tests)) {
    const surveys = await pMap(batch, (test) => look(test).catch(noting(test)), {
      concurrency: SURVEYS_AT_ONCE,
    });
    for (const [at, test] of batch.entries()) {
      if (surveys[at]) await confirm(test, surveys[at]).catch(noting(test));
    }
  }
  for (const [test, doubt] of [...doubts].slice(0, MOST_DOUBTS_SHOWN)) {
    const message = session.mask(`${labelOf(test)} is sampled: ${doubt}.`);
    session.onProgress({ kind: 'note', message });
  }
  return { unchanged, uneven };
}

function* batchesOf(tests: readonly PlannedTest[]): Generator<PlannedTest[]> {
  const readers = tests.filter((test) => !mayWrite(test));
  while (readers.length > 0) yield readers.splice(0, BATCH);
  for (const test of tests.filter(mayWrite)) yield [test];
}

/** Most changes show in the HTML, and asking for it spares a survey. */
function firstRequestOf({ scenario }: PlannedTest, site: SiteAccess): Question {
  const cookies = site.storageState?.cookies.map(({ name, value }) => `${name}=${value}`) ?? [];
  return {
    method: 'GET',
    url: addressOn(site.url, scenario.journey.path),
    headers: {
      accept: 'text/html',
      ...(cookies.length > 0 && { cookie: cookies.join('; ') }),
      ...headersFor(site),
    },
  };
}

/** What the page's scripts start with. The same code can act differently on other state. */
function readableStateOf({ storageState }: SiteAccess) {
  const cookies = storageState?.cookies.filter(({ httpOnly }) => !httpOnly) ?? [];
  const stored = storageState?.origins.flatMap(({ localStorage }) => localStorage) ?? [];
  return new Set([...cookies, ...stored].map(({ name, value }) => `${name}=${value}`));
}
