import { expect, onTestFinished, test, vi } from 'vitest';
import { appWith, NOTE, pagesIn, textAt } from '../support/apps.ts';
import { runCli, startCli } from '../support/cli.ts';
import { writeFiles } from '../support/folders.ts';

function serversOf(app) {
  const servers = (...args) => runCli(['servers', ...args], { cwd: app.dir });
  onTestFinished(() => servers('stop'));
  return servers;
}

const until = (check) => vi.waitUntil(check, { timeout: 30_000 });

test('both sides stay up between comparisons, and the candidate follows the working tree', async () => {
  const app = appWith({ build: { installCommand: false } });
  const servers = serversOf(app);
  const started = (await servers('start', '--json')).json.sides;
  expect(started.map(({ state }) => state)).toEqual(['running', 'running']);

  writeFiles(app.dir, { 'page.html': 'two' });
  expect((await servers('status')).stdout).toMatch(/baseline +running.*\ncandidate +out of date/);
  await servers('sync');
  expect(await textAt(started[1])).toBe('two');

  writeFiles(app.dir, { 'page.html': 'three' });
  expect(await pagesIn(app.dir)).toEqual(['one', 'three']);
  expect([app.count('server'), app.survivors().length]).toEqual([4, 2]);

  const ran = await servers('run', 'baseline', 'cat page.html; echo " $PORT"; exit 7');
  expect(ran).toMatchObject({ code: 7, stdout: `one ${new URL(started[0].url).port}\n` });
  expect((await servers('logs', 'candidate')).stdout).toContain('listening');

  writeFiles(app.dir, { 'cwv.config.json': 'broken' });
  expect((await servers('stop')).stdout).toBe('Stopped the baseline and the candidate.\n');
  expect(app.survivors()).toEqual([]);
});

test('a start that fails says why, and leaves nothing running', async () => {
  const app = appWith({ build: { installCommand: false } });
  writeFiles(app.dir, { 'build.cjs': 'throw new Error("typo")' });
  const { code, stderr } = await serversOf(app)('start');
  expect([code, stderr]).toEqual([3, expect.stringMatching(/BUILD_FAILED.*candidate.*typo/s)]);
  expect([app.count('server'), app.survivors()]).toEqual([1, []]);
});

test('after SIGKILL in mid-build, the half-built baseline is not used and nothing is left', async () => {
  const build = `${NOTE}
    const isFirst = !fs.existsSync(process.env.JOURNAL);
    fs.mkdirSync('dist', { recursive: true });
    fs.appendFileSync('dist/index.html', isFirst ? 'half' : 'whole');
    note('build');
    if (isFirst) setInterval(() => {}, 1000);`;
  const app = appWith({ files: { 'build.cjs': build }, build: { installCommand: false } });
  const { child, done } = startCli(['servers', 'build', '--target', 'baseline'], { cwd: app.dir });
  await until(() => app.count('build'));
  child.kill('SIGKILL');
  await done;
  expect(app.survivors()).toHaveLength(1);
  expect(await pagesIn(app.dir)).toEqual(['whole', 'whole']);
  expect(app.survivors()).toEqual([]);
});

test('the servers of a killed holder are reaped by the next run', async () => {
  const app = appWith({ build: { installCommand: false } });
  const servers = serversOf(app);
  for (const { pid } of (await servers('start', '--json')).json.sides) process.kill(pid, 'SIGKILL');
  expect((await servers('status')).stdout).toMatch(/stopped\n.*stopped/);
  expect(app.survivors()).toHaveLength(2);
  expect(await pagesIn(app.dir)).toEqual(['one', 'one']);
  expect([app.count('build'), app.survivors()]).toEqual([2, []]);
});
