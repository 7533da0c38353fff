// Runs on disk as `compare` leaves them, from the real plan and stopping rule and a fake sampler.
import { join } from 'node:path';
import { writeReports } from '../../src/compare/compare.ts';
import { planComparison, settingsOf } from '../../src/compare/plan.ts';
import { newRunFolder, publishRun } from '../../src/compare/runs/run-folder.ts';
import { timeTests } from '../../src/compare/timing.ts';
import { appendSample } from '../../src/sampling/sample-file.ts';
import { seededRandom } from '../../src/stats/random.ts';
import { runContext } from '../../src/system/context.ts';
import { writeJson } from '../../src/system/files.ts';
import { folderWith, writeFiles } from '../support/folders.ts';
import { noisyLoad } from '../support/simulation.ts';

const sideAt = (label, digit) => ({
  label,
  url: 'http://127.0.0.1/',
  commit: digit.repeat(40),
  tree: digit.repeat(40),
});

/**
 * `pages` gives each page's conditions, as `noisyLoad` takes them. A page's loads depend only on
 * its place in that list, so a shard draws the very samples that the whole run would.
 */
export async function storeRun(
  pages,
  { candidate = '2', browser = '1.0', ending = {}, detailOf, filesOf, ...options } = {},
) {
  const context = runContext({ cwd: folderWith() });
  const paths = Object.keys(pages);
  const request = { pages: paths, viewports: ['phone'], categories: ['perf'], ...options };
  const comparison = await planComparison(request, context);
  const dir = await newRunFolder(comparison.out);
  const sides = { baseline: sideAt('main', '1'), candidate: sideAt('.', candidate), warnings: [] };
  await writeJson(join(dir, 'settings.json'), settingsOf(comparison, sides, browser));

  const tests = comparison.tests.map(({ settings: { id, name } }) => {
    const { fails, ...conditions } = pages[name];
    const load = noisyLoad(seededRandom(paths.indexOf(name) + 1), { spreadMs: 10, ...conditions });
    const measure = async ({ order }, record) => {
      for (const side of order) {
        const failure = side === 'candidate' && fails;
        record(
          side,
          failure
            ? { metrics: {}, failure }
            : { metrics: load(side), detail: detailOf?.(side, name) },
        );
      }
    };
    writeFiles(dir, filesOf?.(id) ?? {});
    return { id, label: id, sampler: { measure } };
  });
  const onSample = (sample) => appendSample(join(dir, 'samples.jsonl'), sample);
  await timeTests(tests, { plan: comparison.timing, onSample }, context);
  await writeJson(join(dir, 'ending.json'), { interrupted: false, ...ending });
  const report = await writeReports(dir);
  await publishRun(comparison.out, dir);
  return { cwd: context.cwd, out: comparison.out, dir, report };
}

export function storeShards(pages, count, options = {}) {
  return Promise.all(
    Array.from({ length: count }, (_, at) =>
      storeRun(pages, { shard: { index: at + 1, count }, ...options }),
    ),
  );
}

export const SLOWER = { lcpChangeMs: 300 };
export const NOT_FOUND = {
  fails: { code: 'HTTP_ERROR', message: 'The page answered 404.', nextStep: 'Mend it.' },
};

/** A load of `requests` files, in which the hero image of a `/slow` page is heavier on the candidate. */
export function loadDetail(requests) {
  return (side, page) => {
    const extra = side === 'candidate' && page.startsWith('/slow') ? 300 : 0;
    const request = (url, type, bytes, start, end) => ({
      ...{ url, method: 'GET', type, initiator: page, status: 200, bytes },
      ...{ start, firstByte: start + 150, end },
    });
    return {
      watchedMs: 2500,
      lcp: { element: 'main > img', text: '', url: '/hero.jpg', size: 120_000 },
      consoleErrors: [],
      requests: [
        request(page, 'Document', 4000, 0, 300),
        request('/hero.jpg', 'Image', 50_000 + 200 * extra, 320, 1400 + extra),
        ...Array.from({ length: requests - 2 }, (_, at) =>
          request(`/assets/part-${at}.js`, 'Script', 9000, 330 + at, 700 + at),
        ),
      ],
      scripts: [],
      shifts: [],
    };
  };
}
