import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { accept } from '../../src/compare/accept.ts';
import { acceptancesInForce } from '../../src/compare/checks/accepted-file.ts';
import { planComparison } from '../../src/compare/plan.ts';
import { runContext } from '../../src/system/context.ts';
import { folderWith, writeFiles } from '../support/folders.ts';
import { commit, repositoryWith } from '../support/repositories.ts';
import { record, shot, violation } from './support.ts';

const FILE = 'cwv-accepted.json';
const CHANGED = record({ shots: [shot({ changedShare: 0.1, fingerprint: 'red' })] });
const UNLABELLED = record({ candidate: [violation('label', { anchor: 'email' })] });

/** Stores a run of `/` and `/shop` with these records, and accepts from it. */
async function acceptRun(cwd, [home, shop], options = {}) {
  const request = {
    pages: ['/', '/shop'],
    viewports: ['phone'],
    categories: ['visreg', 'accessibility'],
  };
  const { tests, timing } = await planComparison(request, runContext({ cwd }));
  const meta = { startedAt: '2020-01-01T00:00:00.000Z' };
  writeFiles(cwd, {
    'run/settings.json': { version: 1, meta, timing, tests: tests.map(({ settings }) => settings) },
    'run/samples.jsonl': '',
    'run/checks/home-phone/record.json': home,
    'run/checks/shop-phone/record.json': shop,
  });
  return accept({ reason: 'Redesign', out: 'run', ...options }, { cwd });
}

const entriesIn = (cwd) =>
  JSON.parse(readFileSync(join(cwd, FILE), 'utf8')).accepted.map(
    ({ test, reason }) => `${test}: ${reason}`,
  );

describe('accept', () => {
  it('takes the chosen tests, and keeps earlier reasons', async () => {
    const cwd = folderWith();
    await acceptRun(cwd, [CHANGED, UNLABELLED], { filter: 'shop', reason: 'Later' });
    expect(entriesIn(cwd)).toEqual(['shop-phone: Later']);
    await acceptRun(cwd, [CHANGED, UNLABELLED]);
    expect(entriesIn(cwd)).toEqual(['home-phone: Redesign', 'shop-phone: Later']);
    expect(await acceptRun(cwd, [CHANGED, UNLABELLED])).toMatchObject({ added: [], removed: [] });
  });

  it('clears away what no longer differs, but not what could not be compared', async () => {
    const cwd = folderWith();
    await acceptRun(cwd, [CHANGED, UNLABELLED]);
    const { refused } = await acceptRun(cwd, [record(), record({ blocked: 'both' })]);
    expect(refused).toEqual([{ test: 'shop-phone', chip: 'accessibility blocked' }]);
    expect(entriesIn(cwd)).toEqual(['shop-phone: Redesign']);
    await acceptRun(cwd, [record(), record()]);
    expect(existsSync(join(cwd, FILE))).toBe(false);
  });

  it('needs a reason and a run', async () => {
    const cwd = folderWith();
    await expect(accept({ reason: ' ' }, { cwd })).rejects.toMatchObject({ code: 'BAD_OPTION' });
    await expect(accept({ reason: 'Why' }, { cwd })).rejects.toMatchObject({ code: 'NO_SUCH_RUN' });
  });

  it.each([
    ['<<<<<<< HEAD\n{}', 'merge conflict'],
    ['{"version": 2, "accepted": []}', 'reads version 1'],
  ])('leaves a file that it cannot read as it is', async (text, cause) => {
    const cwd = folderWith({ [FILE]: text });
    await expect(acceptRun(cwd, [CHANGED, CHANGED])).rejects.toThrow(cause);
    expect(readFileSync(join(cwd, FILE), 'utf8')).toBe(text);
  });
});

it("lapses once the baseline's commit holds the entry", async () => {
  const cwd = repositoryWith({ '.gitignore': 'run' });
  const before = commit(cwd);
  await acceptRun(cwd, [CHANGED, UNLABELLED]);
  const merged = commit(cwd);
  const inForceAgainst = async (baseline) => {
    const run = folderWith({
      'settings.json': { meta: { revisions: { baseline: { commit: baseline } } } },
    });
    return (await acceptancesInForce(cwd, run)).accepted.length;
  };
  expect([await inForceAgainst(before), await inForceAgainst(merged)]).toEqual([2, 0]);
});
