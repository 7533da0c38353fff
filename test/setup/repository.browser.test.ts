import { cpSync, readFileSync, realpathSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { packagePath } from '../../src/system/paths.ts';
import { processesWithEnv } from '../../src/system/processes/table.ts';
import { appWith } from '../support/apps.ts';
import { runCli, startCli } from '../support/cli.ts';
import { folderWith, writeFiles } from '../support/folders.ts';
import { gitIn, repositoryWith } from '../support/repositories.ts';
import { ARTICLE, page } from '../support/sites.ts';

/** Vite's own React template. Its dependencies are linked to ours, so that no registry is needed. */
function viteApp() {
  const dir = folderWith({ '.npmrc': 'offline=true\nignore-scripts=true\npackage-lock=false\n' });
  cpSync(packagePath('node_modules/create-vite/template-react'), dir, { recursive: true });
  renameSync(join(dir, '_gitignore'), join(dir, '.gitignore'));
  const linked = ['vite', '@vitejs/plugin-react', 'react', 'react-dom'].map((name) => [
    name,
    `file:${realpathSync(packagePath('node_modules', name))}`,
  ]);
  const manifest = JSON.parse(readFileSync(join(dir, 'package.json'), 'utf8'));
  const dependencies = Object.fromEntries(linked);
  return repositoryWith(
    { 'package.json': { ...manifest, dependencies, devDependencies: {} } },
    dir,
  );
}

test('on a Vite React app, init then compare finds a regression in the working tree', async () => {
  const cwd = viteApp();
  expect((await runCli(['init'], { cwd })).stdout).toContain('Found Vite');
  const main = readFileSync(join(cwd, 'src/main.jsx'), 'utf8');
  const wait = 'await new Promise((resolve) => setTimeout(resolve, 800));\n';
  writeFiles(cwd, { 'src/main.jsx': main.replace(/^createRoot/m, `${wait}$&`) });
  const status = gitIn(cwd, 'status', '--porcelain');

  const { code, json, stderr } = await runCli(
    ['compare', '--quick', '--viewports', 'desktop', '--json'],
    { cwd },
  );
  expect(code, stderr).toBe(1);
  expect(json.tests[0].metrics.fcp.verdict).toBe('worse');
  expect(json.tests[0].metrics.fcp.delta).toBeGreaterThan(400);
  expect(gitIn(cwd, 'status', '--porcelain')).toBe(status);
});

test('after SIGKILL in mid-run, measure works, saves its samples and leaves no process', async () => {
  const app = appWith({ files: { 'page.html': page(ARTICLE) }, build: { installCommand: false } });
  const mark = `killed-run-${process.pid}`;
  const options = { cwd: app.dir, env: { CWV_HARNESS_TEST_MARK: mark } };
  // It must still be running when it is killed, however late we look.
  const killed = startCli(['compare', '--quick', '--rounds', '500'], options);
  await vi.waitUntil(() => /warming up|round \d/.test(killed.output.stderr), { timeout: 60_000 });
  killed.child.kill('SIGKILL');
  await killed.done;
  expect(app.survivors()).toHaveLength(2);

  const args = ['measure', '--viewports', 'desktop', '--rounds', '2', '--save', 'out/runs.jsonl'];
  const { code, stdout } = await runCli(args, options);
  expect([code, stdout]).toEqual([0, expect.stringMatching(/^Exploration.*LCP +\d+ ms +\d+ ms/s)]);
  const samples = readFileSync(join(app.dir, 'out/runs.jsonl'), 'utf8').trim().split('\n');
  expect(samples.map(JSON.parse).filter(({ round }) => round > 0)).toHaveLength(4);
  await vi.waitFor(() => expect(processesWithEnv(mark)).toEqual([]), 5000);
  expect((await runCli(['measure', '--save', 'page.html'], options)).code).toBe(2);
});

test('doctor names the page or the step that fails, and how to fix it', async () => {
  const { dir } = appWith({
    files: { 'page.html': page(ARTICLE) },
    build: { installCommand: false },
    serve: { command: undefined, static: 'dist' },
    config: { pages: ['/', '/gone'] },
  });
  const examine = async () => {
    const { code, json } = await runCli(['doctor', '--json'], { cwd: dir });
    return { code, ...Object.fromEntries(json.checks.map((check) => [check.name, check])) };
  };
  expect(await examine()).toMatchObject({
    code: 1,
    browser: { status: 'ok' },
    noise: { message: expect.stringMatching(/\d+ ms ± \d+%/) },
    serve: { status: 'ok' },
    'page /': { status: 'ok' },
    'page /gone': { status: 'failed', message: expect.stringContaining('404') },
  });
  writeFiles(dir, { 'build.cjs': 'throw new Error("typo")' });
  expect(await examine()).toMatchObject({
    install: { status: 'ok' },
    build: { status: 'failed', message: expect.stringContaining('typo') },
    serve: { status: 'skipped' },
  });
});
