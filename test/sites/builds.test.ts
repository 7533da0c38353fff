import { existsSync, readdirSync, readFileSync, rmSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { loadProject } from '../../src/config/load.ts';
import { trimCache } from '../../src/sites/building/slots.ts';
import { runSmoke } from '../../src/sites/smoke.ts';
import { runContext } from '../../src/system/context.ts';
import { tryLease } from '../../src/system/leases.ts';
import { stateDir } from '../../src/system/paths.ts';
import { appWith, pagesIn, sidesIn, textAt } from '../support/apps.ts';
import { folderWith, writeFiles } from '../support/folders.ts';
import { commit, gitIn, repositoryWith } from '../support/repositories.ts';

afterEach(() => vi.unstubAllEnvs());

const AS_FOLDER = { command: undefined, static: 'dist' };
const shellApp = (command, files = {}, serve = {}) =>
  appWith({
    files,
    build: { installCommand: false, command: `mkdir -p dist && ${command}` },
    serve: { ...AS_FOLDER, ...serve },
  });

test("the working tree is compared with the merge base, and the user's checkout is left alone", async () => {
  const { dir, survivors } = appWith();
  const base = gitIn(dir, 'rev-parse', 'HEAD');
  gitIn(dir, 'branch', 'work');
  commit(dir, { 'page.html': 'merged since' });
  gitIn(dir, 'checkout', 'work');
  writeFiles(dir, { 'page.html': 'two', 'dist/index.html': 'dev build', 'untracked.txt': 'x' });
  const state = () => [
    gitIn(dir, '--no-optional-locks', 'status', '--porcelain', '--ignored'),
    gitIn(dir, 'for-each-ref'),
    gitIn(dir, 'worktree', 'list'),
    ...['.git/index', '.git/config', 'dist/index.html'].map((file) =>
      readFileSync(join(dir, file)),
    ),
  ];
  const before = state();

  const sides = await sidesIn(dir);
  expect(state()).toEqual(before);
  writeFiles(dir, { 'page.html': 'edited in mid-run' });
  expect([await textAt(sides.baseline), await textAt(sides.candidate)]).toEqual(['one', 'two']);
  expect(sides.baseline).toMatchObject({ label: 'main', commit: base, servedByUs: true });
  expect(gitIn(dir, 'show', `${sides.candidate.tree}:untracked.txt`)).toBe('x');
  expect(await textAt(sides.candidate, 'env/NODE_ENV')).toBe('production');
  expect(sides.warnings).toEqual([]);
  await sides.close();
  expect(survivors()).toEqual([]);
});

test('only what changed is installed or built again', async () => {
  const { dir, count } = appWith({ serve: AS_FOLDER });
  const workAfter = async (change) => {
    const before = [count('install'), count('build')];
    change();
    await pagesIn(dir);
    return [count('install') - before[0], count('build') - before[1]];
  };
  expect(await workAfter(() => {})).toEqual([2, 2]);
  expect(await workAfter(() => vi.stubEnv('TERM_SESSION_ID', 'another tab'))).toEqual([0, 0]);
  expect(await workAfter(() => writeFiles(dir, { 'page.html': 'two' }))).toEqual([0, 1]);
  expect(await workAfter(() => writeFiles(dir, { 'yarn.lock': 'new' }))).toEqual([1, 1]);
  expect(await workAfter(() => writeFiles(dir, { '.env.local': 'A=1' }))).toEqual([0, 2]);
  expect(await workAfter(() => vi.stubEnv('VITE_FLAG', 'on'))).toEqual([0, 2]);
});

test('a file that is gone from the working tree is gone from the candidate and its output', async () => {
  const { dir } = shellApp('cp *.html dist');
  writeFiles(dir, { 'extra.html': 'extra' });
  expect(await pagesIn(dir, {}, 'extra')).toEqual(['Not found', 'extra']);
  rmSync(join(dir, 'extra.html'));
  expect(await pagesIn(dir, {}, 'extra')).toEqual(['Not found', 'Not found']);
});

test('both sides are built with the ignored env files and the env file, however it was saved', async () => {
  const command = '(cat .env.local; printf "%s|%s" "$WORDS" "$PLAIN") > dist/index.html';
  const { dir } = shellApp(command, {}, { envFile: '.env.perf' });
  vi.stubEnv('PLAIN', 'from the shell');
  writeFiles(dir, {
    '.env.local': 'A=1\n',
    '.env.perf': '\uFEFFexport WORDS="a b"\r\nPLAIN=c\r\n',
  });
  expect(await pagesIn(dir)).toEqual(['A=1\na b|c', 'A=1\na b|c']);
});

test('a failed build gives the side and the end of its log, without secrets, and is not cached', async () => {
  const { dir } = shellApp('cp page.html dist/index.html && cat .env && ! grep -q typo page.html');
  writeFiles(dir, { 'page.html': 'typo', '.env': 'API_TOKEN=hunter2hunter2\nMODE=staging' });
  for (const _ of [1, 2]) {
    const error = await sidesIn(dir).catch((thrown) => thrown);
    expect(error).toMatchObject({ code: 'BUILD_FAILED', kind: 'cannot-measure' });
    expect(error.message).toMatch(
      /candidate.*exited with code 1.*API_TOKEN=\[masked].*MODE=staging/s,
    );
    const [, log] = error.message.match(/The end of (.*):/);
    expect(readFileSync(log, 'utf8')).toBe('API_TOKEN=[masked]\nMODE=staging\n');
  }
});

test("the config's own headers and basic auth are masked in logs too", async () => {
  const { dir } = appWith({
    config: {
      headers: { 'x-preview': 'open-sesame' },
      basicAuth: { username: 'guest', password: 'tea-for-two' },
    },
    build: {
      installCommand: false,
      command: `echo open-sesame tea-for-two ${btoa('guest:tea-for-two')}; exit 1`,
    },
  });
  const { message } = await sidesIn(dir).catch((thrown) => thrown);
  const [, log] = message.match(/The end of (.*):/);
  expect(readFileSync(log, 'utf8')).toBe('[masked] [masked] [masked]\n');
});

test('a build that never ends is stopped', async () => {
  const { dir } = appWith({
    build: { installCommand: false, command: 'sleep 60', timeoutMs: 200 },
  });
  await expect(sidesIn(dir)).rejects.toMatchObject({ code: 'BUILD_CUT_SHORT' });
});

test('a workspace package is built with its sibling, even under `npm run`', async () => {
  const scripts = { build: 'mkdir -p dist && cp ../words/out.html dist/index.html' };
  const root = repositoryWith({
    '.gitignore': 'dist\nout.html\nnode_modules\n',
    'package.json': { workspaces: ['packages/*'] },
    'packages/web/package.json': { name: 'web', scripts, dependencies: { words: '*' } },
    'packages/web/cwv.config.json': {
      serve: { static: 'dist' },
      build: { command: 'npm run build -w words --prefix ../.. && npm run build' },
    },
    'packages/words/package.json': {
      name: 'words',
      version: '1.0.0',
      scripts: { build: 'cp in.html out.html' },
    },
    'packages/words/in.html': 'one',
  });
  writeFiles(root, { 'packages/words/in.html': 'two' });
  vi.stubEnv('npm_config_local_prefix', root);
  vi.stubEnv('npm_config_offline', 'true');
  expect(await pagesIn(join(root, 'packages/web'))).toEqual(['one', 'two']);
  expect(existsSync(join(root, 'node_modules'))).toBe(false);
});

test('a build can ask git for its version, and sees submodules with their changes', async () => {
  const { dir } = shellApp('(git describe --tags; cat theme/name) > dist/index.html');
  gitIn(
    dir,
    '-c',
    'protocol.file.allow=always',
    'submodule',
    'add',
    repositoryWith({ name: 'light' }),
    'theme',
  );
  commit(dir);
  gitIn(dir, 'tag', 'v1');
  writeFiles(dir, { 'theme/name': 'dark' });
  expect(await pagesIn(dir)).toEqual(['v1\nlight', 'v1\ndark']);
});

test('prepare runs on each side with its ports, and smoke in the candidate once it is down', async () => {
  const { dir } = appWith({
    build: { installCommand: false },
    serve: { ...AS_FOLDER, prepare: 'printf "$CWV_SIDE {port}" > dist/index.html' },
    config: { smoke: { command: 'cat page.html; exit 3' } },
  });
  writeFiles(dir, { 'page.html': 'two' });
  const sides = await sidesIn(dir);
  for (const role of ['baseline', 'candidate']) {
    expect(await textAt(sides[role])).toBe(`${role} ${new URL(sides[role].directUrl).port}`);
  }
  await sides.close();
  expect(await runSmoke(sides, await loadProject(dir), runContext())).toMatchObject({
    passed: false,
    problem: { code: 'SMOKE_FAILED', message: expect.stringMatching(/code 3.*two/s) },
  });
});

test('two runs at once in one checkout share no port and no copy', async () => {
  const { dir } = appWith({ build: { installCommand: false } });
  vi.stubEnv('CONDUCTOR_PORT', '23450');
  const runs = await Promise.all([sidesIn(dir), sidesIn(dir)]);
  const sites = runs.flatMap(({ baseline, candidate }) => [baseline, candidate]);
  expect(await Promise.all(sites.map((site) => textAt(site)))).toEqual(Array(4).fill('one'));
  expect(new Set(sites.flatMap((site) => [site.dir, site.directUrl])).size).toBe(8);
  await Promise.all(runs.map((run) => run.close()));
});

test('the cache keeps the ten newest copies, and never one that is in use', async () => {
  vi.stubEnv('CWV_HARNESS_HOME', folderWith());
  const names = Array.from({ length: 13 }, (_, age) => `slot-${age}`);
  const release = tryLease(join(stateDir('builds'), 'slot-12', 'lease'));
  for (const [age, name] of names.entries()) {
    const time = Date.now() / 1000 - age * 60;
    utimesSync(stateDir('builds', name), time, time);
  }
  await trimCache();
  release();
  expect(readdirSync(stateDir('builds')).sort()).toEqual([...names.slice(0, 10), 'slot-12'].sort());
});
