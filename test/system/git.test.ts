import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import {
  git,
  mergeBase,
  repositoryOf,
  resolveCommit,
  treeOf,
  workingTreeHash,
} from '../../src/system/git.ts';
import { folderWith, writeFiles } from '../support/folders.ts';
import { commit, gitIn, repositoryWith } from '../support/repositories.ts';

afterEach(() => vi.unstubAllEnvs());

test('the working tree hash is what a commit would record, and leaves the index alone', async () => {
  const dir = repositoryWith({ 'a.txt': '1', 'gone.txt': '', '.gitignore': 'dist\n' });
  writeFiles(dir, { 'a.txt': '2', 'new é.txt': '', 'dist/out.js': '' });
  rmSync(join(dir, 'gone.txt'));
  const index = readFileSync(join(dir, '.git/index'));
  const hash = await workingTreeHash(await repositoryOf(dir));
  expect(readFileSync(join(dir, '.git/index'))).toEqual(index);
  expect(hash).toBe(await treeOf(dir, commit(dir)));
});

test('results, dependencies and excluded paths are left out, ignored or not', async () => {
  const dir = repositoryWith({ '.gitignore': 'node_modules\nledger\n' });
  const files = ['node_modules/a', 'web/compare-results/a', 'ledger/a', 'notes [1]/a', 'b.txt'];
  writeFiles(dir, Object.fromEntries(files.map((file) => [file, 'x'])));
  const hash = await workingTreeHash(await repositoryOf(dir), ['ledger', 'notes [1]/', 'b.txt']);
  expect(hash).toBe(await treeOf(dir, 'HEAD'));
});

test('refs and merge bases resolve, and an option is never taken for a ref', async () => {
  const dir = repositoryWith({ 'web/a': '' });
  const base = await resolveCommit(dir, 'main');
  gitIn(dir, 'checkout', '-b', 'work');
  commit(dir);
  expect(await mergeBase(dir, 'HEAD', 'main')).toBe(base);
  expect(await resolveCommit(dir, '--all')).toBeNull();
  expect(await resolveCommit(dir, 'nope')).toBeNull();
  expect(await repositoryOf(join(dir, 'web'))).toMatchObject({
    root: dir,
    prefix: 'web/',
    commonDir: join(dir, '.git'),
  });
  expect(await repositoryOf(folderWith())).toBeNull();
});

test("a hook's GIT_DIR does not redirect commands", async () => {
  const [dir, other] = [repositoryWith({ a: '' }), repositoryWith({ b: '' })];
  vi.stubEnv('GIT_DIR', join(other, '.git'));
  expect(await git(dir, ['ls-files'])).toBe('a');
});
