// Gathers what a run stored into its HTML report. Tests are read one at a time, and only so many
// get their details and pictures, so that neither memory nor the page grows with the run.
import { rm } from 'node:fs/promises';
import { basename, join } from 'node:path';
import type { LoadDetail } from '../../browser/load-detail.ts';
import { type Content, html, type Markup } from '../../report/html/markup.ts';
import { pictureSections } from '../../report/site/picture-sections.ts';
import { renderReportPage } from '../../report/site/report-page.ts';
import { logSections, metricsTable, testSection } from '../../report/site/test-section.ts';
import { timingSections } from '../../report/site/timing-sections.ts';
import { indexSamples } from '../../sampling/sample-file.ts';
import { writeAtomically } from '../../system/files.ts';
import { worstFirst } from '../../verdict/chips.ts';
import type { Report, TestResult } from '../../verdict/report-schema.ts';
import { readFilms } from '../filmstrips.ts';
import { embeddedPictures, linkedPictures } from './pictures.ts';
import { RUN_FILES } from './run-folder.ts';
import { timingEvidence } from './timing-evidence.ts';

const LIGHT_FILE = 'report-light.html';
/** A report that would be this much shorter without its pictures gets a light variant. */
const LARGE_PICTURES = 3e6;
const MOST_TESTS_IN_FULL = 200;

export interface HtmlOptions {
  /** False leaves out every screenshot and filmstrip, which may show a signed-in user's data. */
  pictures?: boolean;
}

/** Writes `report.html` into the run's folder and, for a large run, its light variant. */
export async function writeHtmlReport(
  dir: string,
  report: Report,
  options: HtmlOptions = {},
): Promise<[whole: string, ...light: string[]]> {
  const { whole, light } = await renderHtmlReport(dir, report, options);
  const [wholeFile, lightFile] = [join(dir, RUN_FILES.html), join(dir, LIGHT_FILE)];
  await writeAtomically(wholeFile, whole);
  await (light ? writeAtomically(lightFile, light) : rm(lightFile, { force: true }));
  return light ? [wholeFile, lightFile] : [wholeFile];
}

export async function renderHtmlReport(
  dir: string,
  report: Report,
  { pictures = true }: HtmlOptions = {},
): Promise<{ whole: string; light?: string }> {
  const samplesOf = await indexSamples<LoadDetail>(join(dir, RUN_FILES.samples));
  const picturesOf = picturesFrom(dir, pictures);
  const tests = worstFirst(report.tests);
  const [whole, light]: [Markup[], Markup[]] = [[], []];
  let savedLength = 0;
  let isFull = false;

  for (const test of tests.slice(0, MOST_TESTS_IN_FULL)) {
    const table = metricsTable(test);
    const timing = timingSections(test, timingEvidence(test, await samplesOf(test.id)));
    const around = (shown: Content) =>
      testSection(test, [table, shown, timing, logSections(test)], { open: test === tests[0] });
    const { embedded, linked, isLeftOut } = await picturesOf(test);
    whole.push(around(embedded));
    light.push(around(linked));
    savedLength += embedded.source.length - linked.source.length;
    isFull ||= isLeftOut;
  }
  const pointer = note('This run is large, so the numbers of this test are in report.json.');
  const rest = tests.slice(MOST_TESTS_IN_FULL).map((test) => testSection(test, pointer));
  const isLarge = isFull || savedLength > LARGE_PICTURES;
  return {
    whole: renderReportPage(report, [...whole, ...rest]),
    light: isLarge
      ? renderReportPage(report, [...light, ...rest], { hasImageFiles: true })
      : undefined,
  };
}

const note = (text: string) => html`<p class="muted small">${text}</p>`;

/** Gives a test's pictures twice: for the report that holds them, and for the one that links. */
function picturesFrom(dir: string, areWanted: boolean) {
  const files = linkedPictures(dir);
  const copies = embeddedPictures(dir, files);
  return async (test: TestResult) => {
    // A film shows when everything was painted, gains included.
    const films = test.heldOut ? [] : await readFilms(dir, test.id);
    const linked = await pictureSections(test, films, files);
    const wordsAlone = async (why: string) =>
      html`${note(why)}${await pictureSections(test, films)}`;
    if (!linked.source.includes('<img')) return { embedded: linked, linked, isLeftOut: false };
    if (!areWanted) {
      const words = await wordsAlone('The pictures of this test were left out of this report.');
      return { embedded: words, linked: words, isLeftOut: false };
    }
    const isLeftOut = copies.isSpent();
    const embedded = await (isLeftOut
      ? wordsAlone(`This file is full. This test's pictures are in ${basename(dir)}/${LIGHT_FILE}.`)
      : pictureSections(test, films, copies));
    return { embedded, linked, isLeftOut };
  };
}
