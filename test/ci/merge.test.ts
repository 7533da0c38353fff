import { cpSync, readdirSync, readFileSync, rmSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { merge } from '../../src/compare/runs/merge.ts';
import { runCli } from '../support/cli.ts';
import { folderWith, writeFiles } from '../support/folders.ts';
import { tagsOf } from '../support/simulation.ts';
import { loadDetail, NOT_FOUND, SLOWER, storeRun, storeShards } from './stored-runs.ts';

const TWO = { '/a': {}, '/b': {} };
const second = (options, pages = TWO) =>
  storeRun(pages, { shard: { index: 2, count: 2 }, ...options });
const merging = (runs, cwd = folderWith()) => merge({ dirs: runs.map(({ out }) => out) }, { cwd });

test('four shards give the verdicts of one run on the same samples', async () => {
  // Changes near the threshold, where a budget shared out wrongly would tip the verdict.
  const close = [30, 50, 60, 70, 80, 100, -60, -90].map((lcpChangeMs, at) => [
    `/close-${at}`,
    { lcpChangeMs, spreadMs: 90 },
  ]);
  const pages = { '/slow': SLOWER, '/same': {}, '/gone': NOT_FOUND, ...Object.fromEntries(close) };
  const options = { detailOf: loadDetail(3), filesOf: (id) => ({ [`pictures/${id}/a.png`]: id }) };
  const whole = await storeRun(pages, options);
  const shards = await storeShards(pages, 4, options);
  const dirs = shards.map(({ out }) => out).reverse();

  const { code, json, cwd, stderr } = await runCli(['merge', ...dirs, '--json']);

  const lines = (dir) => readFileSync(join(dir, 'samples.jsonl'), 'utf8').split('\n').sort();
  expect(lines(json.meta.runDir)).toEqual(lines(whole.dir));
  expect(json.tests).toEqual(JSON.parse(JSON.stringify(whole.report.tests)));
  expect(json.summary).toEqual(whole.report.summary);
  expect(json.tests.flatMap(tagsOf)).toEqual(
    expect.arrayContaining(['regression', 'no difference', 'broken', 'inconclusive']),
  );
  expect(code).toBe(1);
  expect(stderr.trimEnd()).toMatch(/FAILED: 1 broken test, \d perf regressions?$/);
  for (const { id } of json.tests) {
    expect(readFileSync(join(json.meta.runDir, 'pictures', id, 'a.png'), 'utf8')).toBe(id);
  }
  expect(JSON.parse(readFileSync(join(cwd, 'compare-results/report.json'), 'utf8'))).toEqual(json);
});

test('a folder of downloads is merged, with empty shards and unlike browsers in it', async () => {
  const downloads = folderWith();
  for (const index of [1, 2, 3]) {
    const { dir } = await storeRun(TWO, { shard: { index, count: 3 }, browser: `${index % 2}.0` });
    cpSync(dir, join(downloads, `shard-${index}`), { recursive: true });
  }
  const { summary, tests, meta } = await merging([{ out: downloads }]);
  expect([summary.status, tests.length, meta.browserVersion]).toEqual(['passed', 2, '1.0, 0.0']);
});

test("a shard's error, or its failed smoke command, is the run's", async () => {
  const [first] = await storeShards(TWO, 2);
  const problem = { code: 'BROWSER_GONE', message: 'It crashed.', nextStep: 'Run again.' };
  const crashed = await merging([first, await second({ ending: { error: problem } })]);
  expect(crashed.summary.exitCode).toBe(3);
  expect(crashed.meta.errors[0].message).toBe('Shard 2/2: It crashed.');
  const smoky = await merging([first, await second({ ending: { smokeFailure: problem } })]);
  expect(smoky.summary.failures).toEqual(['1 smoke command']);
});

describe('is an error, and leaves no report', () => {
  const damaged = (damage) => async () => {
    const shard = await second({}, { '/a': {}, '/b': SLOWER });
    damage(shard.dir);
    return [shard];
  };
  const other = (options, pages) => async () => [await second(options, pages)];

  test.each([
    ['a missing shard', async () => [], 'SHARD_MISSING', /missing: 2\./],
    ['an empty folder', async () => [{ out: folderWith() }], 'SHARD_MISSING', /no shard in/],
    ['a repeated shard', async () => [await second(), await second()], 'SHARD_REPEATED', /2\/2/],
    ['a whole run', other({ shard: undefined }), 'NOT_A_SHARD', /whole run/],
    ['another count', other({ shard: { index: 2, count: 3 } }), 'SHARD_MISMATCH', /\(2; 3\)/],
    ['another commit', other({ candidate: '3' }), 'SHARD_MISMATCH', /in: candidate/],
    ['other pages', other({}, { '/a': {}, '/c': {} }), 'SHARD_MISMATCH', /list of tests/],
    ['another budget', other({ config: { alpha: 0.2 } }), 'SHARD_MISMATCH', /thresholds/],
    ['another strictness', other({ strict: true }), 'SHARD_MISMATCH', /--strict/],
    [
      'an interrupted shard',
      other({ ending: { interrupted: true } }),
      'SHARD_INCOMPLETE',
      /finish/,
    ],
    ['a killed shard', damaged((dir) => rmSync(join(dir, 'ending.json'))), 'SHARD_INCOMPLETE', /2/],
    [
      'samples that were cut short',
      damaged((dir) => truncateSync(join(dir, 'samples.jsonl'), 900)),
      'SHARD_INCOMPLETE',
      /verdict on b-phone/,
    ],
    [
      'two files of one name',
      damaged((dir) => writeFiles(dir, { 'notes.txt': 'two' })),
      'SHARD_MISMATCH',
      /notes\.txt/,
    ],
  ])('%s', async (_, others, code, message) => {
    const first = await storeRun(TWO, { shard: { index: 1, count: 2 } });
    writeFiles(first.dir, { 'notes.txt': 'one' });
    const cwd = folderWith();
    await expect(merging([first, ...(await others())], cwd)).rejects.toMatchObject({
      code,
      message: expect.stringMatching(message),
    });
    expect(readdirSync(cwd, { recursive: true }).join()).not.toMatch(/report|samples/);
  });
});
