// Bad requests, and the output folder. Nothing here starts a browser.
import { existsSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { planComparison } from '../../src/compare/plan.ts';
import { newRunFolder, pruneOldRuns, publishRun } from '../../src/compare/runs/run-folder.ts';
import { maskAddresses } from '../../src/system/address-secrets.ts';
import { runContext } from '../../src/system/context.ts';
import { runCli } from '../support/cli.ts';
import { folderWith, writeFiles } from '../support/folders.ts';

const plan = (options, files) => planComparison(options, runContext({ cwd: folderWith(files) }));
const idsOf = ({ tests }) => tests.map(({ settings }) => settings.id);

describe('planning', () => {
  test('by default: the home page, on phone and desktop, in every category', async () => {
    const comparison = await plan({});
    expect(idsOf(comparison)).toEqual(['home-phone', 'home-desktop']);
    expect(comparison.tests[0].settings.categories).toEqual(['perf', 'visreg', 'accessibility']);
  });

  test('--quick is the phone, timing only, at most 16 rounds', async () => {
    const { tests, timing } = await plan({ quick: true });
    expect(tests.map(({ settings }) => [settings.id, settings.categories])).toEqual([
      ['home-phone', ['perf']],
    ]);
    expect(timing.looks.at(-1).rounds).toBe(16);
  });

  test('pages are tidied, counted once, and get ids that differ', async () => {
    const pages = ['pricing', '/pricing', '/a/b', '/a-b', '/日本'];
    const ids = idsOf(await plan({ pages, viewports: ['Phone'] }));
    expect(ids).toHaveLength(4);
    expect(new Set(ids).size).toBe(4);
    expect(ids.join()).toMatch(/^pricing-phone,[a-z0-9,-]+$/);
  });

  test('shards cover every test once, under the budget of the whole run', async () => {
    const pages = ['/a', '/b', '/c'];
    const whole = await plan({ pages });
    const shards = await Promise.all(
      [1, 2, 3, 4].map((index) => plan({ pages, shard: { index, count: 4 } })),
    );
    expect(shards.flatMap(idsOf).sort()).toEqual(idsOf(whole).sort());
    expect(shards[0].timing).toEqual(whole.timing);
    const untimed = await plan({ pages, categories: ['visreg'], shard: { index: 1, count: 4 } });
    expect(new Set([...shards, untimed].map(({ shard }) => shard.fingerprint)).size).toBe(2);
  });

  test.each([
    [{ rounds: 0 }, 'BAD_OPTION'],
    [{ rounds: 1001 }, 'BAD_OPTION'],
    [{ metric: 'speed' }, 'BAD_OPTION'],
    [{ categories: ['seo'] }, 'BAD_OPTION'],
    [{ viewports: ['watch'] }, 'UNKNOWN_VIEWPORT'],
    [{ pages: ['https://example.com/a'] }, 'BAD_PAGE'],
    [{ filter: 'nothing' }, 'NO_SUCH_TEST'],
    [{ config: { headers: { 'X-Key': '$NOT_SET_ANYWHERE' } } }, 'ENV_NOT_SET'],
    [{ config: { storageState: 'missing.json' } }, 'BAD_STORAGE_STATE'],
  ])('%j is refused', async (options, code) => {
    await expect(plan(options)).rejects.toMatchObject({ kind: 'usage', code });
  });
});

describe('scenarios', () => {
  const declare = (name, options = '{}') => `abTest('${name}', ${options}, async () => {});`;
  const files = {
    'ab-tests/cart.abtest.ts': `import { abTest } from 'cwv-harness';\n${declare('Add to cart')}${declare('Pay, then leave', `{ viewports: ['tablet'] }`)}`,
    'ab-tests/more/search.abtest.cjs': `const { abTest } = require('cwv-harness');\n${declare('Search (beta', `{ categories: ['visreg'] }`)}`,
    'list.txt': '\ufeffadd to\r\n\r\nsearch\r\n',
  };
  const namesOf = ({ tests }) => [...new Set(tests.map(({ settings }) => settings.name))];

  test.each(['module', 'commonjs'])(
    'load in a project of type %s, again and again',
    async (type) => {
      const context = runContext({ cwd: folderWith({ ...files, 'package.json': { type } }) });
      await planComparison({}, context);
      expect(idsOf(await planComparison({}, context))).toEqual([
        'add-to-cart-phone',
        'add-to-cart-desktop',
        'pay-then-leave-tablet',
        'search-beta-phone',
        'search-beta-desktop',
      ]);
    },
  );

  test.each([
    ['cart', ['Add to cart']],
    ['^(add|search)', ['Add to cart', 'Search (beta']],
    ['Pay, then leave', ['Pay, then leave']],
    ['add*cart, (beta', ['Add to cart', 'Search (beta']],
    ['ab-tests/cart.abtest.ts', ['Add to cart', 'Pay, then leave']],
    ['list.txt', ['Add to cart', 'Search (beta']],
  ])('--filter %s', async (filter, names) => {
    expect(namesOf(await plan({ filter }, files))).toEqual(names);
  });

  test.each([
    [declare('A', `{ startPath: '/' }`), /startPath[\s\S]*/],
    [declare('A') + declare('A'), /Two scenarios are named "A"/],
    ['abTest(', /did not load/],
    ['', /declares no scenario/],
  ])('%s is refused', async (code, message) => {
    const scenario = { 'ab-tests/a.abtest.ts': `import { abTest } from 'cwv-harness';\n${code}` };
    await expect(plan({}, scenario)).rejects.toThrow(message);
  });
});

describe('the output folder', () => {
  test("a user's own report is never overwritten", async () => {
    await expect(plan({ out: '.' }, { 'report.json': '{"mine":1}' })).rejects.toMatchObject({
      code: 'OUT_IN_USE',
    });
  });

  test("the last 20 runs are kept, and none of the user's files go", async () => {
    const out = folderWith({
      'notes.txt': 'mine',
      '2020-01-01T00-00-00-mine00/samples.jsonl': 'mine',
    });
    const runs = Array.from({ length: 22 }, (_, index) =>
      join(out, `2026-01-01T00-00-${10 + index}-abcdef`),
    );
    for (const dir of runs) {
      mkdirSync(dir);
      await publishRun(out, writeFiles(dir, { 'report.json': dir, 'shots/a.png': '' }));
    }
    writeFiles(runs[0], { 'shots/mine.txt': 'mine' });
    await pruneOldRuns(out);
    expect(readdirSync(runs[0], { recursive: true })).toEqual(['shots', join('shots', 'mine.txt')]);
    expect(runs.slice(1).map(existsSync)).toEqual([false, ...Array(20).fill(true)]);
    expect(readdirSync(out)).toEqual(
      expect.arrayContaining(['notes.txt', '2020-01-01T00-00-00-mine00']),
    );
    expect(readFileSync(join(out, 'report.json'), 'utf8')).toBe(runs[21]);
  });

  test('only a folder that we made is hidden from git', async () => {
    const theirs = folderWith();
    await Promise.all([theirs, join(theirs, 'ours')].map(newRunFolder));
    expect(
      [theirs, join(theirs, 'ours')].map((dir) => existsSync(join(dir, '.gitignore'))),
    ).toEqual([false, true]);
  });
});

describe('the command', () => {
  test.each([
    [['--rounds', 'many']],
    [['--max-time', 'soon']],
    [['--nonsense']],
    [['--controlURL', 'c']],
  ])('exits 2 on %j, with the error as JSON and no stack', async (flags) => {
    const { code, json, stderr } = await runCli(['compare', 'a', 'b', '--json', ...flags]);
    expect([code, Object.keys(json.error)]).toEqual([2, ['code', 'message', 'nextStep']]);
    expect(stderr).not.toMatch(/\n\s+at /);
  });

  test('exits 3 with no browser, and shows the stack with --verbose', async () => {
    const env = { CHROME_PATH: '/no/such/browser' };
    const { code, stderr } = await runCli(['compare', 'localhost:1', 'localhost:2', '--verbose'], {
      env,
    });
    expect(stderr).toMatch(/\n\s+at [\s\S]*NO_BROWSER: CHROME_PATH/);
    expect(code).toBe(3);
  });
});

test.each([
  ['/a?page=2&author=kim', '/a?page=2&author=kim'],
  ['/a?api_key=k&x=1#access_token=t', '/a?api_key=[masked]&x=1#access_token=[masked]'],
  ['see https://me:pw@host/a?v=3f9a8b7c6d5e4f3a2b1c0d9e8f', 'see https://host/a?v=[masked]'],
])('tokens in %s are masked', (text, masked) => {
  expect(maskAddresses(text)).toBe(masked);
});
