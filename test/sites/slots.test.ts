import { readFileSync, statSync } from 'node:fs';
import { createServer } from 'node:http';
import { dirname, join } from 'node:path';
import send from 'send';
import { afterEach, expect, onTestFinished, test, vi } from 'vitest';
import { claimSlot } from '../../src/sites/building/slots.ts';
import { logFileOf, startLogged } from '../../src/sites/building/steps.ts';
import { listenOnLoopback } from '../../src/system/listen.ts';
import { folderWith, writeFiles } from '../support/folders.ts';

afterEach(() => vi.unstubAllEnvs());

test("by default a copy is private, and Express's sendFile can serve from it", async () => {
  vi.stubEnv('HOME', folderWith());
  vi.stubEnv('CWV_HARNESS_HOME', '');
  const { slot, release } = claimSlot({ snapshot: { repository: { root: '/app', prefix: '' } } });
  onTestFinished(release);
  const page = join(writeFiles(slot, { 'index.html': 'hello' }), 'index.html');
  // This is all that Express 5 does with an absolute path.
  const app = createServer((request, response) => send(request, encodeURI(page)).pipe(response));
  const { port, close } = await listenOnLoopback(app);
  onTestFinished(close);
  expect(await (await fetch(`http://127.0.0.1:${port}`)).text()).toBe('hello');
  expect(statSync(dirname(slot)).mode & 0o777).toBe(0o700);
});

function logging(command) {
  const slot = folderWith();
  const place = { plan: { secrets: ['hunter2hunter2'] }, slot, dir: slot, env: process.env };
  const running = startLogged('server', command, place);
  onTestFinished(() => running.stop());
  return { ...running, log: () => readFileSync(logFileOf(slot, 'server'), 'utf8') };
}

test('the log of a running server holds no secret, even one printed in two parts', async () => {
  const { log } = logging('printf "key hunter2"; sleep 0.02; echo hunter2; echo up >&2; sleep 60');
  await vi.waitUntil(() => log().includes('up'), { timeout: 30_000, interval: 10 });
  expect(log()).toBe('key [masked]\nup\n');
});

test('a command can write to /dev/stderr, and its unfinished last line is kept', async () => {
  const { exited, stop, log } = logging('echo one; echo two > /dev/stderr; printf "Go on?"');
  await exited;
  await stop();
  expect(log()).toBe('one\ntwo\nGo on?\n');
});
