import { execSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { addressLabel, addressOf } from '../../src/sites/addresses.ts';
import { secretsIn } from '../../src/sites/building/env-files.ts';
import { pagesIn, sidesIn } from '../support/apps.ts';
import { folderWith, writeFiles } from '../support/folders.ts';
import { commit, gitIn, repositoryWith } from '../support/repositories.ts';

test.each([
  ['localhost:3000', 'http://localhost:3000/'],
  [':3000/a?b=c', 'http://localhost:3000/a?b=c'],
  ['example.com/app', 'https://example.com/app'],
  ['shop.test', 'http://shop.test/'],
  ['example.com:8443', 'https://example.com:8443/'],
  ['192.168.1.5', 'http://192.168.1.5/'],
  ['[::1]:8080', 'http://[::1]:8080/'],
  ['HTTP://Example.com', 'http://example.com/'],
  ...['main', 'v1.2', '1.2', 'feature/a.b', './a.b', 'page.html', ''].map((name) => [
    name,
    undefined,
  ]),
])('"%s" is the address %s', (typed, address) => {
  expect(addressOf(typed)?.href).toBe(address);
});

test('a label holds no credentials and no query values', () => {
  const url = new URL('https://me:pw@example.com/a?token=abc&bare#key=x');
  expect(addressLabel(url)).toBe('https://example.com/a?token=…&…');
});

test('secrets are told by name and by shape', () => {
  const variables = {
    API_KEY: 'abcdefgh',
    DATABASE_URL: 'postgres://app:opensesame@db/app',
    ANYTHING: 'a1b2c3d4e5f6a7b8c9d0e1f2a3',
    SITE_URL: 'http://localhost:3000',
    USE_TOKEN: 'true',
    TITLE: 'A shop for tools',
  };
  expect(secretsIn(variables)).toEqual(['abcdefgh', 'opensesame', variables.ANYTHING]);
});

test('folders with spaces or accents, single files, and the same folder twice', async () => {
  const dir = folderWith({ 'mon café/index.html': 'folder', 'a page.html': 'file' });
  expect(await pagesIn(dir, { baseline: 'mon café', candidate: 'a page.html' })).toEqual([
    'folder',
    'file',
  ]);
  expect(await pagesIn(join(dir, 'mon café'), { baseline: '.', candidate: '.' })).toEqual([
    'folder',
    'folder',
  ]);
  await expect(sidesIn(dir, { baseline: 'nope' })).rejects.toMatchObject({ code: 'UNKNOWN_SIDE' });
  await expect(sidesIn(dir)).rejects.toMatchObject({ code: 'NOT_A_REPOSITORY' });
});

test('a name that is both a folder and a ref is refused, and each spelling offered works', async () => {
  const dir = repositoryWith({ 'index.html': 'ref', 'docs/index.html': 'folder' });
  gitIn(dir, 'branch', 'docs');
  await expect(sidesIn(dir, { baseline: 'docs' })).rejects.toMatchObject({
    code: 'AMBIGUOUS_SIDE',
    nextStep: 'Write ./docs for the folder, or docs~0 for the ref.',
  });
  expect(await pagesIn(dir, { baseline: './docs', candidate: 'docs~0' })).toEqual([
    'folder',
    'ref',
  ]);
});

test('a depth-1 clone gets the command that fetches the base, and that command works', async () => {
  const origin = repositoryWith({ 'index.html': 'one' });
  gitIn(origin, 'checkout', '-b', 'work');
  commit(origin, { 'index.html': 'two' });
  gitIn(origin, 'checkout', 'main');
  const clone = folderWith();
  gitIn(clone, 'clone', '--depth=1', '--branch=work', `file://${origin}`, '.');
  await expect(sidesIn(clone)).rejects.toMatchObject({ code: 'BASELINE_NOT_FETCHED' });
  const error = await sidesIn(clone, { baseline: 'main' }).catch((thrown) => thrown);
  execSync(/`(git fetch.*?)`/.exec(error.nextStep)[1], { cwd: clone, stdio: 'ignore' });
  expect(await pagesIn(clone)).toEqual(['one', 'two']);
});

test('comparing a build with itself is never silent', async () => {
  const dir = repositoryWith({ 'index.html': 'one' });
  writeFiles(dir, { 'compare-results/report.json': '{}' });
  const sides = await sidesIn(dir);
  await sides.close();
  expect(sides.warnings).toEqual([expect.objectContaining({ code: 'SAME_FILES' })]);
});

test("a folder of an app's sources is not taken for its build in silence", async () => {
  const dir = folderWith({
    'app/package.json': { dependencies: { vite: '1' } },
    'app/dist/index.html': '',
  });
  const sides = await sidesIn(dir, { baseline: 'app', candidate: 'app/dist' });
  await sides.close();
  expect(sides.warnings).toEqual([expect.objectContaining({ code: 'UNBUILT_FOLDER' })]);
});
