// The parts of a test that have pictures. Given no source of pictures, they keep their words.
import type { TestResult } from '../../verdict/report-schema.ts';
import { type Content, html, type Markup } from '../html/markup.ts';
import { accessibilitySection } from './accessibility-section.ts';
import { cutout, layer, type Pictures } from './cutout.ts';
import { type FilmLane, filmstrip } from './filmstrip.ts';
import { visualSection } from './visual-section.ts';
import { section } from './wording.ts';

const MOST_SHOTS = 4;

export type StoredFilm = Omit<FilmLane, 'frames'> & { frames: { at: number; file: string }[] };

export async function pictureSections(
  test: TestResult,
  films: StoredFilm[],
  pictures?: Pictures,
): Promise<Markup> {
  const shots = test.visreg?.shots.filter(({ status }) => status !== 'same') ?? [];
  // One picture at a time, here and below: each takes up to 20 MB to encode.
  const sections: Content[] = [pictures && (await failureSection(test, pictures))];
  for (const shot of shots.slice(0, MOST_SHOTS)) {
    sections.push(await visualSection(shot, test.viewport.height, pictures));
  }
  sections.push(await accessibilitySection(test, pictures));
  sections.push(pictures && (await filmSection(test, films, pictures)));
  return html`${sections}`;
}

async function failureSection({ outcomes, viewport }: TestResult, pictures: Pictures) {
  const error = outcomes.find(({ error }) => error?.screenshot)?.error;
  const size = error?.screenshot && (await pictures.sizeOf(error.screenshot));
  if (!error?.screenshot || !size) return undefined;
  const area = { x: 0, y: 0, ...size };
  const picture = await layer(pictures, error.screenshot, area, 'The page when the step failed');
  const figure = cutout(
    { ...area, width: viewport.width, height: viewport.height },
    undefined,
    picture,
  );
  return section('When the step failed', html`<div class="evidence">${figure}</div>`);
}

async function filmSection(
  test: TestResult,
  films: StoredFilm[],
  pictures: Pictures,
): Promise<Content> {
  const lanes = await filmLanes(films, pictures);
  const caveat = 'one extra load, outside the timed rounds';
  return lanes.length > 0 && section('Filmstrip', filmstrip(lanes, test.viewport), caveat);
}

/** None if a frame has gone, since a film with a gap would show the wrong page at that time. */
export async function filmLanes(films: StoredFilm[], pictures: Pictures): Promise<FilmLane[]> {
  const lanes: FilmLane[] = [];
  for (const film of films) {
    const sources = await Promise.all(film.frames.map(({ file }) => pictures.frame(file)));
    if (sources.includes(undefined)) return [];
    lanes.push({
      ...film,
      frames: film.frames.map(({ at }, n) => ({ at, src: sources[n] ?? '' })),
    });
  }
  return lanes;
}
