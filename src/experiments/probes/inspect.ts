// What a sample does not see: the content, what happens later, and what the first input sets off.
import { setTimeout as sleep } from 'node:timers/promises';
import { measurementOf } from '../../browser/measurement.ts';
import { ofKind } from '../../browser/probe.ts';
import type { Trip } from '../../browser/trip.ts';
import type { Visit } from '../../browser/visit.ts';
import type { Session } from '../../compare/session.ts';
import { loadSharp } from '../../system/images.ts';
import type { Content, Inspection } from '../../verdict/gates/evidence.ts';
import { attachLooker } from './looker.ts';

/** A settled page has been quiet for two seconds already. */
const LINGER_MS = 1500;
/** Timers of the candidate's own are waited for, up to this long after the start of the load. */
export const LATEST_TIMER_MS = 30_000;
const AFTER_TIMER_MS = 1000;
const QUIET_MS = 600;
const LONGEST_SPELL_MS = 10_000;
const SCROLL = { screens: 20, pauseMs: 100 };
const LONG_TASK_MS = 50;
const GRID = { width: 10, height: 16 };

/** Waits for timers with a delay that the baseline has none of. Both sides wait equally long. */
export async function linger(trips: Trip[], signal: AbortSignal): Promise<void> {
  const timersOn = async (side: string) =>
    (await trips.find(({ plan }) => plan.side === side)?.visit.probe.timers()) ?? [];
  const delayOf = ([setAt, dueAt]: [number, number]) => Math.round((dueAt - setAt) / 100);
  const latest = (trips[0]?.loaded?.startedAt ?? 0) + LATEST_TIMER_MS;
  for (let waitMs = LINGER_MS; waitMs > 0; ) {
    await sleep(waitMs, undefined, { signal });
    const usual = new Set((await timersOn('baseline')).map(delayOf));
    const own = (await timersOn('candidate')).filter((timer) => !usual.has(delayOf(timer)));
    const dueAts = own.map(([, dueAt]) => dueAt).filter((dueAt) => dueAt <= latest);
    waitMs = Math.max(0, ...dueAts) + AFTER_TIMER_MS - Date.now();
  }
}

export async function inspect(
  trip: Trip,
  { mask, signal }: Pick<Session, 'mask' | 'signal'>,
  { withInput }: { withInput: boolean },
): Promise<Inspection> {
  const { visit, loaded } = trip;
  const { probe, cdp } = visit;
  const startedAt = probe.events[0]?.at ?? 0;
  const since = (at: number) => Math.round(at - startedAt);
  const masked = ({ words, images }: Content) => ({ words: words.map(mask), images });

  const lookedAt = Date.now();
  const look = await attachLooker(visit.page);
  const firstScreen = { ...masked(await look('content', true)), cells: await cellsOf(visit) };
  const spot = await look('quietSpot');
  const inputAt = Date.now();
  if (withInput) {
    await giveInput(trip, spot);
    await untilQuiet(visit, signal);
  }
  const endedAt = Date.now();
  // Our own looking keeps the page busy, and scrolling on is a fair time to load more.
  const isPagesOwn = (at: number) => at < lookedAt || (at >= inputAt && at <= endedAt);

  let wholePage: Content | undefined;
  if (withInput) {
    await cdp.send('Emulation.setCPUThrottlingRate', { rate: 1 });
    let screens = 0;
    while (screens < SCROLL.screens && (await look('scrollOn'))) {
      await sleep(SCROLL.pauseMs, screens++, { signal });
    }
    if (screens > 0) await untilQuiet(visit, signal);
    wholePage = masked(await look('content', false));
  }
  const { metrics, detail } = measurementOf(trip, mask);
  return {
    lcp: detail?.lcp ?? null,
    lcpMs: metrics.lcp ?? null,
    settledMs: since(loaded?.endedAt ?? lookedAt),
    inputMs: since(inputAt),
    tasks: ofKind(probe.events, 'task')
      .filter(({ at }) => isPagesOwn(at))
      .map(({ at, durationMs }) => ({
        at: since(at),
        blockingMs: Math.round(durationMs - LONG_TASK_MS),
      })),
    scripts: (detail?.requests ?? [])
      .filter(({ type, start }) => type === 'Script' && isPagesOwn(startedAt + start))
      .map(({ start, url, bytes }) => ({ at: start, url, bytes })),
    consoleErrors: detail?.consoleErrors ?? [],
    firstScreen,
    wholePage,
  };
}

async function cellsOf({ page }: Visit): Promise<number[]> {
  const picture = await page.screenshot({ scale: 'css', type: 'jpeg' });
  const sharp = await loadSharp();
  const grid = sharp(picture).resize({ ...GRID, fit: 'fill', kernel: 'linear' });
  return [...(await grid.raw().toBuffer())];
}

/** Each kind of event that "load it on the first interaction" listens for, aimed at nothing. */
async function giveInput({ visit: { page }, plan }: Trip, spot: [number, number] | null) {
  await page.mouse.move(...(spot ?? [1, 1]));
  if (spot)
    await (plan.viewport.mobile ? page.touchscreen.tap(...spot) : page.mouse.click(...spot));
  await page.keyboard.press('Shift');
  await page.mouse.wheel(0, 10);
}

async function untilQuiet({ probe, requests }: Visit, signal: AbortSignal): Promise<void> {
  const from = Date.now();
  for (let waitMs = QUIET_MS; waitMs > 0; ) {
    await sleep(waitMs, undefined, { signal });
    await probe.flush();
    const busyUntil = Math.max(
      from,
      ...ofKind(probe.events, 'task').map(({ at, durationMs }) => at + durationMs),
      ...requests
        .filter(({ type, isRepeat }) => !isRepeat && ['Script', 'Fetch', 'XHR'].includes(type))
        .map(({ startedAt, endedAt }) => endedAt ?? (startedAt > from - 1000 ? Date.now() : 0)),
    );
    waitMs = Math.min(busyUntil + QUIET_MS, from + LONGEST_SPELL_MS) - Date.now();
  }
}
