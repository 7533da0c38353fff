// Gathers what a run stored into its HTML report. Tests are read one at a time, and only so many
// get their details and pictures, so that neither memory nor the page grows with the run.
import { rm } from 'node:fs/promises';
import { basename, join } from 'node:path';
import type { LoadDetail } from '../browser/load-detail.ts';
import { type Content, html, type Markup } from '../report/html/markup.ts';
import { pictureSections } from '../report/site/picture-sections.ts';
import { renderReportPage } from '../report/site/report-page.ts';
import { logSections, metricsTable, testSection } from '../report/site/test-section.ts';
import { timingSections } from '../report/site/timing-sections.ts';
import { indexSamples } from '../sampling/sample-file.ts';
import { writeAtomically } from '../system/files.ts';
import { isFailing, worstFirst } from '../verdict/chips.ts';
import type { Report } from '../verdict/report-schema.ts';
import { readFilms } from './filmstrips.ts';
import { embeddedPictures, linkedPictures } from './pictures.ts';
import { RUN_FILES } from './run-folder.ts';
import { timingEvidence } from './timing-evidence.ts';

const LIGHT_FILE = 'report-light.html';
/** A page with this much more in it than its light variant gets that variant beside it. */
const LARGE_PICTURES = 3e6;
const MOST_TESTS_IN_FULL = 250;
const MOST_TESTS_OPEN = 2;

export interface HtmlOptions {
  /** False leaves out every screenshot and filmstrip, which may show a signed-in user's data. */
  pictures?: boolean;
}

/** Writes `report.html` into the run's folder and, for a large run, its light variant. */
export async function writeHtmlReport(
  dir: string,
  report: Report,
  options: HtmlOptions = {},
): Promise<string[]> {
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
  const files = linkedPictures(dir);
  const copies = embeddedPictures(dir, files);
  const sections = { whole: [] as Markup[], light: [] as Markup[] };
  let extraLength = 0;
  let isFull = false;

  for (const [index, test] of worstFirst(report.tests).entries()) {
    const isNotable = test.chips.some(({ tag }) => isFailing(tag) || tag === 'improvement');
    const open = index < (isNotable ? MOST_TESTS_OPEN : 1);
    const add = (variant: keyof typeof sections, details: Content) =>
      sections[variant].push(testSection(test, details, { open }));
    if (index >= MOST_TESTS_IN_FULL) {
      const pointer = note('This run is large, so the numbers of this test are in report.json.');
      add('whole', pointer);
      add('light', pointer);
      continue;
    }
    const table = metricsTable(test);
    const timing = timingSections(test, timingEvidence(test, await samplesOf(test.id)));
    // A film shows when everything was painted, gains included.
    const films = test.heldOut ? [] : await readFilms(dir, test.id);
    const linked = await pictureSections(test, films, pictures ? files : undefined);
    const hasPictures = linked.source.includes('<img');
    const elsewhere = `This file is full. The pictures of this test are in ${basename(dir)}/${LIGHT_FILE}.`;
    const embedded = !hasPictures
      ? linked
      : copies.isSpent()
        ? html`${note(elsewhere)}${await pictureSections(test, films)}`
        : await pictureSections(test, films, copies);
    add('whole', [table, embedded, timing, logSections(test)]);
    add('light', [table, linked, timing, logSections(test)]);
    isFull ||= hasPictures && copies.isSpent();
    extraLength += embedded.source.length - linked.source.length;
  }
  const isLarge = extraLength > LARGE_PICTURES || isFull;
  return {
    whole: renderReportPage(report, sections.whole),
    light: isLarge ? renderReportPage(report, sections.light, { hasImageFiles: true }) : undefined,
  };
}

const note = (text: string) => html`<p class="muted small">${text}</p>`;
