import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { thin } from '../../src/browser/film.ts';
import { chooseFilms, storeFilms } from '../../src/compare/filmstrips.ts';
import { renderHtmlReport, writeHtmlReport } from '../../src/compare/runs/html-report.ts';
import { areasAround } from '../../src/report/site/cutout.ts';
import { singleWaterfall } from '../../src/report/site/waterfall.ts';
import { judged } from '../audit/judged.ts';
import { runCli } from '../support/cli.ts';
import { folderWith, writeFiles } from '../support/folders.ts';
import { storedRun } from './stored-run.ts';

const SLOWER = { lcpChangeMs: 480, looksDifferent: true };
const read = (...path) => readFileSync(join(...path), 'utf8');
const pageOf = async ({ dir, report }, options) =>
  (await renderHtmlReport(dir, report, options)).whole;

describe('the page', () => {
  test('gives the answer and its cause before the tests, which are worst first', async () => {
    const page = await pageOf(await storedRun([{}, { lcpChangeMs: -300 }, { lcpChangeMs: 480 }]));
    const summary = page.slice(page.indexOf('id="summary"'), page.indexOf('id="tests"'));
    expect(summary).toContain('<h1><span>Failed: 1 perf regression<');
    expect(summary).toMatch(/\+4\d\d ms.*hero\.jpg.* grew/s);
    expect(page.match(/(?<=id="test-)t\d/g)).toEqual(['t2', 't1', 't0']);
  });

  test('puts a file on one row of the waterfall, whatever its hash', async () => {
    const page = await pageOf(await storedRun([SLOWER]));
    expect(page.match(/class="address"/g)).toHaveLength(5);
    expect(page).toContain('>grew<');
    expect(page).not.toContain('>added<');
  });

  test('shows nothing of a held-out gain', async () => {
    const signs = ['<img', 'data-plot="', 'class="waterfall', '>improvement<', '2 improved'];
    const shown = async (heldOut) => {
      const page = await pageOf(await storedRun(Array(2).fill({ lcpChangeMs: -300, heldOut })));
      const main = page.slice(page.indexOf('<main'), page.indexOf('</main>'));
      return signs.filter((sign) => main.includes(sign));
    };
    expect(await shown(false)).toEqual(signs);
    expect(await shown(true)).toEqual([]);
  });

  test('does without pictures that have gone, or that lie outside the run', async () => {
    const run = await storedRun([SLOWER]);
    writeFiles(run.out, { 'private.png': readFileSync(join(run.dir, 'checks/t0/baseline.png')) });
    run.report.tests[0].visreg.shots[0].images.baseline = '../private.png';
    rmSync(join(run.dir, 'checks'), { recursive: true });
    rmSync(join(run.dir, 'filmstrips/t0.baseline.1.webp'));
    const page = await pageOf(run);
    expect(page).toContain('Visual change');
    expect(page).not.toContain('<img');
  });

  test('leaves the pictures that do not fit to a light variant, which only a large run has', async () => {
    const small = await storedRun([SLOWER]);
    expect(await writeHtmlReport(small.dir, small.report)).toHaveLength(1);

    const tests = Array(6).fill({ lcpChangeMs: 480, screen: 'desktop' });
    const { dir, report } = await storedRun(tests, { frames: 150 });
    const [whole, light] = (await writeHtmlReport(dir, report)).map((file) => read(file));
    expect(whole.length).toBeLessThan(25e6);
    expect(whole).toContain('abcdef/report-light.html');
    expect(whole).not.toContain('src="./');
    expect(light).not.toContain('data:image');
    expect(light).toContain('src="./filmstrips/t5.candidate.149.webp"');
  });
});

describe('the report command', () => {
  test('renders the stored verdict again, in the run and at the top, and exits 0', async () => {
    const { out, dir, report } = await storedRun([SLOWER]);
    report.summary.failures = ['1 verdict of an earlier release'];
    writeFiles(dir, { 'report.json': report });
    const before = read(dir, 'report.json');
    const { code, stdout } = await runCli(['report', out]);
    expect([code, stdout]).toEqual([0, expect.stringContaining(join(out, 'report.html'))]);
    expect(read(out, 'report.html')).toContain('1 verdict of an earlier release');
    expect(read(dir, 'report.html')).toBe(read(out, 'report.html'));
    expect(read(dir, 'report.json')).toBe(before);
  });

  test('writes a copy with no pictures, even of a run that was killed', async () => {
    const { out, dir } = await storedRun([SLOWER]);
    for (const name of ['report.json', 'ending.json']) rmSync(join(dir, name));
    await runCli(['report', dir, '--no-pictures', '--out', 'ci/public.html'], { cwd: out });
    const page = read(out, 'ci/public.html');
    expect(page).toMatch(/Interrupted.*Visual change.*button-name/s);
    expect(page).not.toMatch(/<img|data:image/);
    expect(existsSync(join(dir, 'report.html'))).toBe(false);
  });

  test('renders an audit too, and takes the pictures out of both its copies', async () => {
    const out = folderWith();
    const runDir = join(out, 'run');
    const audited = judged([{ lcp: 900 }]);
    const versions = { harnessVersion: '0.1.0', browserVersion: '156' };
    const meta = { site: 'shop', startedAt: '', runDir, errors: [], warnings: [], ...versions };
    const summary = { status: 'passed', exitCode: 0, failures: [] };
    const audit = { schemaVersion: 1, meta, summary, tests: [audited] };
    writeFiles(out, { 'report.json': audit, 'run/report.json': audit });
    const frames = [{ at: 900, webp: Buffer.from('frame') }];
    await storeFilms(runDir, audited.id, [{ side: 'candidate', fcp: 900, lcp: 900, frames }]);

    await runCli(['report', out]);
    expect(read(out, 'report.html')).toMatch(/\/private.*<img/s);
    await runCli(['report', runDir, '--no-pictures']);
    for (const dir of [out, runDir]) expect(read(dir, 'report.html')).not.toContain('<img');
  });

  test("refuses a folder with no run, a damaged verdict, and a user's own file", async () => {
    const { out, dir } = await storedRun([{}]);
    writeFiles(out, { 'notes.html': 'Mine' });
    const failure = async (...args) => {
      const { code, stderr } = await runCli(['report', ...args], { cwd: out });
      return `${code} ${stderr}`;
    };
    expect(await failure()).toMatch(/^2 .*NO_SUCH_RUN/s);
    expect(await failure('.', '--out', 'notes.html')).toMatch(/^2 .*OUT_IN_USE/s);
    expect(read(out, 'notes.html')).toBe('Mine');
    writeFiles(dir, { 'report.json': '{"schemaVersion":' });
    expect(await failure(dir)).toMatch(/^2 .*is damaged/s);
  });
});

describe('what is worth showing', () => {
  const timed = (tag, loads = 10) => ({ chips: [{ tag }], loadMs: 1000, spentMs: 1000 * loads });
  const filmed = (tests) => chooseFilms(tests).map(({ chips }) => chips[0].tag);

  test('a change is always filmed, and a broken page never', () => {
    const tags = ['no difference', 'broken', 'improvement', 'regression'];
    expect(filmed(tags.map((tag) => timed(tag, 3)))).toEqual(['regression', 'improvement']);
  });

  test('other tests are filmed within a share of the time, those in doubt first', () => {
    expect(filmed([timed('no difference'), timed('inconclusive')])).toEqual(['inconclusive']);
    expect(filmed(Array(100).fill(timed('no difference')))).toHaveLength(80);
  });

  test('thinning an animation keeps the paint, the end, and a frame that stayed long', () => {
    const frames = [100, ...Array.from({ length: 99 }, (_, n) => 900 + 16 * n)].map((at) => ({
      at,
    }));
    const kept = [frames[0], frames[50], frames[99]];
    thin(frames, 6, [frames[50]]);
    expect(frames).toHaveLength(6);
    expect(frames).toEqual(expect.arrayContaining(kept));
  });

  test('a long page is shown only around its changes, down to the last band', () => {
    const boxes = [19_950, 300, 500].map((y) => ({ x: 0, y, width: 50, height: 50 }));
    const areas = areasAround(boxes, { width: 400, height: 20_000 }, 800, 3);
    expect(areas.map(({ y, height }) => [y, y + height])).toEqual([
      [180, 670],
      [19_830, 20_000],
    ]);
  });

  test('a long waterfall keeps a late request that matters', () => {
    const requests = Array.from({ length: 100 }, (_, n) => {
      return { url: `/${n}.png`, status: 200, bytes: 1, start: n, firstByte: null, end: null };
    });
    const { source } = singleWaterfall(requests, { lcp: 500, lcpUrl: '/99.png' });
    expect(source).toMatch(/\/99\.png.*Not shown: 60 later requests/s);
    expect(source).not.toContain('NaN');
  });
});
