import { spawnSync } from 'node:child_process';
import { readFileSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import which from 'which';
import { parse } from 'yaml';
import { baseCommitOf } from '../../src/compare/github/base-commit.ts';
import { wordsOf } from '../../src/compare/github/measure.ts';
import { writeGithubWorkflows } from '../../src/setup/github-workflows.ts';
import { packagePath } from '../../src/system/paths.ts';
import { runCli } from '../support/cli.ts';
import { writeFiles } from '../support/folders.ts';
import { gitIn, repositoryWith } from '../support/repositories.ts';
import { ACTION, pullRequestOn, SHELL_WORDS } from './action-runner.ts';

const USES_US = { devDependencies: { 'cwv-harness': '*' } };
const PROJECTS = {
  npm: { files: { 'package.json': USES_US, 'package-lock.json': {} }, app: '.' },
  workspace: {
    files: {
      'package.json': {},
      'pnpm-lock.yaml': '',
      '.nvmrc': '22',
      'apps/tea shop/package.json': USES_US,
      'apps/tea shop/cwv.config.json': {
        baseline: 'develop',
        field: { crux: { origin: 'https://www.example.com', keyEnv: 'SHOP_KEY' } },
      },
    },
    app: 'apps/tea shop',
    shards: 4,
  },
};

async function written({ files, app, shards }) {
  const root = repositoryWith(files);
  const plan = { dir: join(root, app), config: {}, force: false };
  const result = await writeGithubWorkflows(plan, { shards });
  const [compare, integrity, field] = result.files.map(({ path }) =>
    parse(readFileSync(path, 'utf8')),
  );
  return { root, plan, ...result, compare, integrity, field };
}

describe('workflows', () => {
  test('are written by init only when asked for', async () => {
    const cwd = repositoryWith({ 'index.html': '' });
    const init = (...flags) => runCli(['init', '--json', ...flags], { cwd });
    expect((await init()).stdout).not.toContain('.github');
    const { stdout, stderr } = await init('--github-workflows', '--shards', '3');
    expect(stdout).toContain('cwv-harness-integrity.yml');
    expect(stderr).toContain('add cwv-harness to devDependencies');
    expect(readFileSync(join(cwd, '.github/workflows/cwv-harness.yml'), 'utf8')).toContain(
      '[1, 2, 3]',
    );
  });

  test("suit a workspace's app, its package manager and its config", async () => {
    const { files, compare, integrity, field, todo } = await written(PROJECTS.workspace);
    expect(basename(files[0].path)).toBe('cwv-harness-apps-tea-shop.yml');
    expect(compare.jobs.shard.strategy.matrix.shard).toEqual([1, 2, 3, 4]);
    expect(compare.jobs.compare.steps.slice(1)).toMatchObject([
      { with: { 'node-version-file': '.nvmrc' } },
      { run: expect.stringContaining('corepack') },
      { run: 'pnpm i --frozen-lockfile', 'working-directory': '.' },
      { uses: './apps/tea shop/node_modules/cwv-harness', with: { merge: true } },
    ]);
    expect(integrity.on.push.branches).toEqual(['develop']);
    expect(field.on.schedule).toHaveLength(1);
    expect(field.jobs.snapshot.steps.at(-2).env).toHaveProperty('SHOP_KEY');
    expect(todo).toEqual([]);
  });

  test("say what is left to do, and keep the user's edits", async () => {
    const { files, field, todo, plan } = await written({ files: { 'index.html': '' }, app: '.' });
    expect(todo.join()).toMatch(/devDependencies.*uncomment the schedule/);
    expect(field.on).not.toHaveProperty('schedule');
    writeFiles('/', { [files[0].path]: 'mine' });
    expect((await writeGithubWorkflows(plan)).files[0].action).toBe('kept');
    expect(readFileSync(files[0].path, 'utf8')).toBe('mine');
  });

  test.for(Object.keys(PROJECTS))(
    'pass actionlint, with the Action: %s',
    async (name, { skip }) => {
      skip(!which.sync('actionlint', { nothrow: true }), 'actionlint is not installed');
      const { root, app } = { ...PROJECTS[name], ...(await written(PROJECTS[name])) };
      const action = readFileSync(packagePath('action.yml'));
      writeFiles(join(root, app), { 'node_modules/cwv-harness/action.yml': action });
      const { status, stdout, stderr } = spawnSync('actionlint', { cwd: root, encoding: 'utf8' });
      expect([status, stdout + stderr]).toEqual([0, '']);
    },
  );

  test('write no expression into a script, and nor does the Action', async () => {
    const { compare, integrity, field } = await written(PROJECTS.workspace);
    const jobs = [compare, integrity, field].flatMap((workflow) => Object.values(workflow.jobs));
    const scripts = [ACTION.runs, ...jobs].flatMap(({ steps }) =>
      steps.flatMap(({ run }) => run ?? []),
    );
    expect(scripts.length).toBeGreaterThan(10);
    expect(scripts.filter((script) => script.includes('${{'))).toEqual([]);
  });
});

describe('the baseline, in a clone that is one commit deep', () => {
  const pull = pullRequestOn({ 'a.txt': 'a' }, { 'a.txt': 'b' });

  test("is the trial merge's first parent, though the event names an older one", async () => {
    const clone = pull.clone();
    expect(await baseCommitOf(pull.event, clone)).toBe(pull.tip);
    expect(gitIn(clone, 'show', `${pull.tip}:a.txt`)).toBe('a');
  });

  test('is where the branch began, when the branch itself is checked out', async () => {
    const event = { pull_request: { ...pull.event.pull_request, base: { sha: pull.tip } } };
    expect(await baseCommitOf(event, pull.clone(SHELL_WORDS))).toBe(pull.forkPoint);
  });

  test('is never the candidate itself, and never a guess', async () => {
    const codeOf = (event, clone) => baseCommitOf(event, clone).catch(({ code }) => code);
    expect(await codeOf(pull.event, pull.clone('main'))).toBe('PULL_REQUEST_NOT_CHECKED_OUT');
    const clone = pull.clone();
    expect(await codeOf({}, clone)).toBe('NO_BASELINE');
    rmSync(pull.remote, { recursive: true });
    expect(await codeOf(pull.event, clone)).toBe('BASELINE_NOT_FETCHED');
  });
});

test('`args` is split at spaces outside quotes', () => {
  expect(wordsOf(`--filter "it's on"\n --pages='/a b' $HOME`)).toEqual([
    '--filter',
    "it's on",
    '--pages=/a b',
    '$HOME',
  ]);
  expect(() => wordsOf('--filter "open')).toThrow('open quote');
});
