import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import axe from 'axe-core';
import sharp from 'sharp';
import { afterAll, expect, test } from 'vitest';
import { filmLoads } from '../../src/browser/film.ts';
import { launchBrowser } from '../../src/browser/launch.ts';
import { renderHtmlReport } from '../../src/compare/runs/html-report.ts';
import { PRESET_SCREENS, UNTHROTTLED } from '../../src/config/viewports.ts';
import { renderLeaderboardHtml } from '../../src/report/experiments/leaderboard-html.ts';
import { afterPaint } from '../support/after-paint.ts';
import { folderWith } from '../support/folders.ts';
import { page as fixture, serveRoutes } from '../support/sites.ts';
import { BOARD, FIELD } from './leaderboard-fixture.ts';
import { storedRun } from './stored-run.ts';

const HOSTILE = `javascript:"'></script><img src=x onerror=hacked=1><script>hacked=1</script>`;

const SPECS = [
  { name: HOSTILE, text: HOSTILE, lcpChangeMs: 480, looksDifferent: true },
  { name: '/pricing', screen: 'desktop' },
  { name: '/about' },
];
const run = await storedRun(SPECS, { baseline: HOSTILE });
const { whole: report } = await renderHtmlReport(run.dir, run.report);
const chromium = await launchBrowser();
afterAll(() => chromium.close());

/** Opens a page that is alone in its folder. `faults` collects requests and console messages. */
async function open(source, { width = 1280, height = 900, colorScheme = 'light' } = {}) {
  const url = pathToFileURL(join(folderWith({ 'report.html': source }), 'report.html')).href;
  const page = await chromium.browser.newPage({ viewport: { width, height }, colorScheme });
  const faults = [];
  page.on('request', (request) => {
    if (request.url() !== url && !request.url().startsWith('data:')) faults.push(request.url());
  });
  page.on('console', (message) => faults.push(message.text()));
  page.on('pageerror', (error) => faults.push(String(error)));
  await page.goto(url);
  return { page, faults };
}

async function expectSound(source, options) {
  const { page, faults } = await open(source, { ...options, height: 12_000 });
  await page.evaluate(() => {
    for (const details of document.querySelectorAll('details')) details.open = true;
  });
  await expect
    .poll(() => page.locator('.plot:empty, .cells:empty').count(), { timeout: 20_000 })
    .toBe(0);
  expect(faults).toEqual([]);
  expect(await page.evaluate('[globalThis.hacked, document.documentElement.scrollWidth]')).toEqual([
    undefined,
    options.width,
  ]);
  expect(await page.getByText(HOSTILE).count()).toBeGreaterThan(0);
  expect(await page.locator('a:not([href^="#"])').count()).toBe(0);
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate('axe.run({ resultTypes: ["violations"] })');
  expect(violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`)).toEqual([]);
  await page.close();
}

test.each([
  { width: 1280, colorScheme: 'light' },
  { width: 360, colorScheme: 'dark' },
])('at $width px in $colorScheme, it is offline, quiet, accessible and inert', (options) =>
  expectSound(report, options),
);

test("so is the leaderboard's page", () => {
  const trials = BOARD.trials.map((trial) => ({ ...trial, hypothesis: HOSTILE }));
  return expectSound(renderLeaderboardHtml({ ...BOARD, trials }, FIELD), { width: 360 });
});

test('filters, links, the slider and the film work by keyboard', async () => {
  const { page, faults } = await open(report);
  const shown = () => page.locator('.test:visible').evaluateAll((all) => all.map(({ id }) => id));
  await page.getByRole('button', { name: 'phone' }).press('Enter');
  expect(await shown()).toEqual(['test-t0', 'test-t2']);
  // A lazy image has no size until it is decoded.
  await expect
    .poll(() => page.locator('.glimpse img:visible').count(), { timeout: 20_000 })
    .toBe(2);
  await page.getByRole('button', { name: 'no difference' }).press('Space');
  expect(await shown()).toEqual(['test-t2']);
  await page.locator('#summary a').first().press('Enter');
  expect(await shown()).toHaveLength(3);
  await page.getByRole('searchbox').fill('ONERROR');
  expect(await shown()).toEqual(['test-t0']);

  const first = page.locator('#test-t0');
  const clip = () => first.locator('.layer + .layer').evaluate((e) => getComputedStyle(e).clipPath);
  await first.getByRole('slider', { name: 'baseline' }).press('Home');
  expect(await clip()).toContain('100%');

  const frames = () =>
    first.locator('.screen img:not([hidden])').evaluateAll((all) => all.map((e) => +e.dataset.at));
  // The player is attached when the film is first laid out.
  await first.locator('.cells span').first().waitFor();
  const opening = await frames();
  await first.getByRole('slider', { name: 'Time' }).press('End');
  const last = await frames();
  // It opened with the baseline complete, and the slower candidate not yet.
  expect(opening.map((at, side) => at === last[side])).toEqual([true, false]);
  await first.getByRole('slider', { name: 'Time' }).press('Home');
  expect(await frames()).toEqual([]);
  await first.getByRole('button', { name: 'Play' }).press('Enter');
  await expect.poll(frames, { timeout: 10_000 }).toEqual(last);
  expect(faults).toEqual([]);
});

test('a film shows what the page showed, when it showed it', async () => {
  const turnBlue = `<script>${afterPaint("document.body.style.background = 'blue'", 700)}</script>`;
  const site = await serveRoutes({
    '/': fixture(`Tides${turnBlue}`, '<style>body{background:red}</style>'),
  });
  const plan = {
    side: 'candidate',
    site: { url: site.url },
    viewport: { ...PRESET_SCREENS.phone, throttling: UNTHROTTLED },
    journey: { path: '/', ready: 'body[style]' },
    timeoutMs: 20_000,
    patienceMs: 1500,
  };
  const [film] = await filmLoads(chromium.browser, [plan], new AbortController().signal).finally(
    site.close,
  );
  const colourOf = async ({ webp }) => {
    const { r, b } = (await sharp(webp).stats()).dominant;
    return r > 200 && b < 50 ? 'red' : b > 200 && r < 50 ? 'blue' : 'other';
  };
  const colours = await Promise.all(film.frames.map(colourOf));
  expect(colours.slice(-2)).toEqual(['red', 'blue']);
  expect(film.frames.at(-1).at).toBeGreaterThan(700);
});
