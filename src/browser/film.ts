// Films loads. A screencast costs CPU time, so a filmed load is never a sample.

import type { Browser, Page } from 'playwright-core';
import type { SideName } from '../config/sides.ts';
import { loadSharp } from '../system/images.ts';
import { ofKind } from './probe.ts';
import { type Trip, type TripPlan, withTrips } from './trip.ts';
import { loadVitals } from './vitals.ts';

const MOST_FRAMES = 12;
/** An animation sends sixty frames a second. No more than this many are held while it runs. */
const MOST_FRAMES_HELD = 200;
const LONGEST_EDGE_PX = 560;

interface Frame {
  at: number;
  /** A JPEG, in base64. */
  data: string;
}

/** Times are in milliseconds from the start of the navigation. */
export interface Film {
  side: SideName;
  fcp: number | null;
  lcp: number | null;
  frames: { at: number; webp: Buffer }[];
}

/** Films these loads at the same time, without their steps. One that fails gives no film. */
export async function filmLoads(
  browser: Browser,
  plans: TripPlan[],
  signal: AbortSignal,
): Promise<Film[]> {
  const reels = plans.map((): Frame[] => []);
  const filmed = plans.map((plan, index): TripPlan => {
    const beforeNavigate: TripPlan['journey']['beforeNavigate'] = async (tools) => {
      await plan.journey.beforeNavigate?.(tools);
      await startScreencast(tools.page, reels[index] ?? []);
    };
    return { ...plan, journey: { ...plan.journey, steps: undefined, beforeNavigate } };
  });
  const [cuts, sharp] = await Promise.all([
    withTrips(browser, filmed, signal, (trips) =>
      trips.flatMap((trip, index) => cut(trip, reels[index] ?? []) ?? []),
    ),
    loadSharp(),
  ]);
  const encode = async ({ at, data }: Frame) => ({
    at,
    webp: await sharp(Buffer.from(data, 'base64')).webp({ quality: 55, effort: 1 }).toBuffer(),
  });
  return Promise.all(
    cuts.map(async (film) => ({ ...film, frames: await Promise.all(film.frames.map(encode)) })),
  );
}

async function startScreencast(page: Page, frames: Frame[]): Promise<void> {
  const cdp = await page.context().newCDPSession(page);
  cdp.on('Page.screencastFrame', ({ data, metadata, sessionId }) => {
    cdp.send('Page.screencastFrameAck', { sessionId }).catch(() => {}); // The page has closed.
    if (data === frames.at(-1)?.data) return;
    frames.push({ at: metadata.timestamp ? metadata.timestamp * 1000 : Date.now(), data });
    thin(frames, MOST_FRAMES_HELD);
  });
  await cdp.send('Page.startScreencast', {
    format: 'jpeg',
    quality: 85,
    maxWidth: LONGEST_EDGE_PX,
    maxHeight: LONGEST_EDGE_PX,
  });
}

function cut({ plan, loaded, failure }: Trip, reel: Frame[]) {
  if (failure || !loaded) return undefined;
  const startedAt = loaded.events[0]?.at ?? loaded.startedAt;
  const frames = reel.filter(({ at }) => at > startedAt).sort((a, b) => a.at - b.at);
  const paints = [ofKind(loaded.events, 'paint').at(-1), ofKind(loaded.events, 'lcp').at(-1)];
  const keys = paints.map((paint) => paint && frames.find(({ at }) => at >= paint.at));
  thin(frames, MOST_FRAMES, keys);
  const { fcp = null, lcp = null } = loadVitals(loaded.events).metrics;
  const timed = frames.map(({ at, data }) => ({ at: Math.round(at - startedAt), data }));
  return timed.length > 0 ? { side: plan.side, fcp, lcp, frames: timed } : undefined;
}

/** Drops the frames that were on screen most briefly, but never the last, nor one of `keys`. */
export function thin<T extends { at: number }>(
  frames: T[],
  most: number,
  keys: (T | undefined)[] = [],
): void {
  while (frames.length > most) {
    const shownMs = frames.map((frame, index) =>
      keys.includes(frame) ? Infinity : (frames[index + 1]?.at ?? Infinity) - frame.at,
    );
    frames.splice(shownMs.indexOf(Math.min(...shownMs)), 1);
  }
}
