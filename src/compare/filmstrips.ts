// Extra loads that are filmed once the timed rounds are over, and the files they are kept in.

import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import { type Film, filmLoads } from '../browser/film.ts';
import type { LoadDetail } from '../browser/load-detail.ts';
import type { TripPlan } from '../browser/trip.ts';
import { SIDES, type SideName } from '../config/sides.ts';
import { type Sample, WARM_UP_ROUND } from '../sampling/sample.ts';
import { indexSamples } from '../sampling/sample-file.ts';
import { median, sum } from '../stats/summary.ts';
import { messageOf } from '../system/errors.ts';
import { readText, writeJson } from '../system/files.ts';
import { type ChipTag, hasChip, worstFirst } from '../verdict/chips.ts';
import { judgeTimingStage } from '../verdict/timing-stage.ts';
import { RUN_FILES } from './runs/run-folder.ts';
import { readSettings } from './runs/stored-run.ts';
import { labelOf, type Session } from './session.ts';
import type { PlannedTest } from './tests.ts';

const FILM_VERSION = 1;
/** A test that changed is always filmed. Others are while filming stays within this share. */
const SHARE_OF_RUN = 0.08;
const CHANGES: ChipTag[] = ['regression', 'over budget', 'improvement', 'new'];

const filmSchema = z.object({
  version: z.literal(FILM_VERSION),
  sides: z.array(
    z.object({
      side: z.enum(SIDES),
      fcp: z.number().nullable(),
      lcp: z.number().nullable(),
      framesAt: z.array(z.int()),
    }),
  ),
});

const filmFile = (testId: string) => `filmstrips/${testId}.json`;
const frameFile = (testId: string, side: SideName, index: number) =>
  `filmstrips/${testId}.${side}.${index}.webp`;

export interface FilmChoice {
  chips: { tag: ChipTag }[];
  /** How long its timed loads took, and how long one more would. */
  spentMs: number;
  loadMs: number;
}

/** The tests that deserve a film, worst first. */
export function chooseFilms<Test extends FilmChoice>(tests: readonly Test[]): Test[] {
  const hasChanged = (test: Test) => CHANGES.some((tag) => hasChip(test, tag));
  const working = worstFirst(tests).filter((test) => test.loadMs > 0 && !hasChip(test, 'broken'));
  const chosen = working.filter(hasChanged);
  let leftMs =
    SHARE_OF_RUN * sum(tests.map(({ spentMs }) => spentMs)) -
    sum(chosen.map(({ loadMs }) => loadMs));
  for (const test of working) {
    if (hasChanged(test) || test.loadMs > leftMs) continue;
    chosen.push(test);
    leftMs -= test.loadMs;
  }
  return chosen;
}

/** Films extra loads. A film is an illustration, so one that fails costs the run nothing. */
export async function recordFilmstrips(session: Session, tests: PlannedTest[]): Promise<void> {
  const { dir, browser, signal, onProgress } = session;
  const { timing } = await readSettings(dir);
  const samplesOf = await indexSamples<LoadDetail>(join(dir, RUN_FILES.samples));
  const choices = [];
  for (const test of tests.filter(({ settings }) => !settings.heldOut)) {
    const samples = await samplesOf(test.settings.id);
    const plans = SIDES.flatMap((side) => planLike(samples, side, test, session) ?? []);
    const watchedMs = samples.map(({ detail }) => detail?.watchedMs ?? 0);
    choices.push({
      test,
      plans,
      chips: judgeTimingStage(samples, timing).chips.map((tag) => ({ tag })),
      spentMs: sum(watchedMs) / Math.max(1, plans.length),
      loadMs: Math.max(0, ...plans.map(({ expected }) => expected?.load.activeMs ?? 0)),
    });
  }
  for (const { test, plans } of chooseFilms(choices)) {
    onProgress({ kind: 'status', message: `${labelOf(test)}: filming` });
    try {
      await storeFilms(dir, test.settings.id, await filmLoads(browser, plans, signal));
    } catch (error) {
      signal.throwIfAborted();
      const message = `${labelOf(test)} has no filmstrip: ${messageOf(error)}`;
      onProgress({ kind: 'note', message: session.mask(message) });
    }
  }
}

/** A load that is watched as this side's timed loads were. None if the side never worked. */
function planLike(
  samples: readonly Sample<LoadDetail>[],
  side: SideName,
  { settings, scenario }: PlannedTest,
  { sites, project }: Session,
): TripPlan | undefined {
  const all = samples.filter((each) => each.side === side && each.detail && !each.failure);
  const timed = all.filter(({ round }) => round !== WARM_UP_ROUND);
  const loads = (timed.length > 0 ? timed : all).flatMap(({ detail }) => detail ?? []);
  if (loads.length === 0) return undefined;
  const unfinished = loads.flatMap(({ requests }) => requests.filter(({ end }) => end === null));
  const load = {
    activeMs: Math.min(...loads.map(({ watchedMs }) => watchedMs)),
    lcpSize: median(loads.map(({ lcp }) => lcp?.size ?? 0)),
    endless: new Set(unfinished.map(({ url }) => url.replace(/^\w+:\/\/[^/]+|\?.*$/gs, ''))),
  };
  return {
    side,
    site: sites[side],
    viewport: settings.viewport,
    journey: scenario.journey,
    timeoutMs: project.config.loadTimeoutMs,
    expected: { load, afterSteps: load },
  };
}

export async function storeFilms(dir: string, testId: string, films: Film[]): Promise<void> {
  if (films.length === 0) return;
  await mkdir(join(dir, 'filmstrips'), { recursive: true });
  for (const { side, frames } of films) {
    await Promise.all(
      frames.map(({ webp }, index) => writeFile(join(dir, frameFile(testId, side, index)), webp)),
    );
  }
  const sides = films.map(({ frames, ...film }) => ({
    ...film,
    framesAt: frames.map(({ at }) => at),
  }));
  await writeJson(join(dir, filmFile(testId)), { version: FILM_VERSION, sides });
}

/** A test's films, with each frame as a path in the run's folder. Empty if it has none we can read. */
export async function readFilms(dir: string, testId: string) {
  const stored = await readText(join(dir, filmFile(testId)))
    .then((text) => filmSchema.parse(JSON.parse(text)))
    .catch(() => ({ sides: [] }));
  return stored.sides.map(({ framesAt, ...film }) => ({
    ...film,
    frames: framesAt.map((at, index) => ({ at, file: frameFile(testId, film.side, index) })),
  }));
}
