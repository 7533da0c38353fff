// What it costs to explain a comparison, and to write and open the report of a large one.
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { launchBrowser } from '../src/browser/launch.ts';
import { compare } from '../src/compare/compare.ts';
import { writeHtmlReport } from '../src/compare/runs/html-report.ts';
import { indexSamples } from '../src/sampling/sample-file.ts';
import { packagePath } from '../src/system/paths.ts';
import { explain } from '../src/verdict/causes/explain.ts';
import { storedRun } from '../test/report/stored-run.ts';
import { folderWith } from '../test/support/folders.ts';

async function timed(work) {
  const startedAt = performance.now();
  const result = await work();
  return { result, ms: performance.now() - startedAt };
}

/** The dearest case: timing alone, and a regression that is settled at the first look. */
async function shareOfComparison() {
  const [baseline, candidate] = ['before', 'after'].map((side) =>
    packagePath('examples/shop', side),
  );
  let filmingAt = 0;
  const onProgress = ({ message }) => {
    if (message.endsWith('filming')) filmingAt = Date.now();
  };
  const { result, ms } = await timed(() =>
    compare({ baseline, candidate, quick: true }, { cwd: folderWith(), onProgress }),
  );
  const [{ id, metrics, rounds }] = result.tests;
  const dir = result.meta.runDir;
  const filmMs = statSync(join(dir, `filmstrips/${id}.json`)).mtimeMs - filmingAt;
  const samples = await (await indexSamples(join(dir, 'samples.jsonl')))(id);
  const attribution = await timed(() => explain(samples, metrics));
  const addedMs = filmMs + attribution.ms;
  return [
    { name: `the demo, ${rounds} rounds`, value: ms / 1000, unit: 's' },
    { name: 'its filmstrips', value: filmMs / 1000, unit: 's' },
    { name: 'its attribution', value: attribution.ms / 1000, unit: 's' },
    { name: 'they add', value: (100 * addedMs) / (ms - addedMs), unit: '%', atMost: 15 },
  ];
}

/** Every test has a regression, a visual change, a violation, 60 requests and 24 frames. */
async function largeReport(browser) {
  const specs = Array.from({ length: 100 }, (_, index) => ({
    screen: index % 2 === 0 ? 'phone' : 'desktop',
    lcpChangeMs: 480,
    looksDifferent: true,
    requests: 60,
  }));
  const { dir, report } = await storedRun(specs, { rounds: 16, frames: 12 });
  const written = await timed(() => writeHtmlReport(dir, report));
  const [whole, light] = written.result;
  const page = await browser.newPage();
  const opened = await timed(async () => {
    await page.goto(pathToFileURL(whole).href);
    await page.locator('.plot svg').first().waitFor();
  });
  await page.close();
  const name = '100 failing tests';
  return [
    { name: `${name}: written in`, value: written.ms / 1000, unit: 's', atMost: 5 },
    { name: `${name}: opens in`, value: opened.ms / 1000, unit: 's', atMost: 2 },
    { name: `${name}: size`, value: statSync(whole).size / 1e6, unit: 'MB', atMost: 25 },
    { name: `${name}: light variant`, value: statSync(light).size / 1e6, unit: 'MB' },
  ];
}

export default async function measure() {
  const share = await shareOfComparison();
  const { browser, close } = await launchBrowser();
  try {
    return [...share, ...(await largeReport(browser))];
  } finally {
    await close();
  }
}
