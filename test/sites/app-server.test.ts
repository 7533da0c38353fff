import { spawn } from 'node:child_process';
import { readdirSync, renameSync } from 'node:fs';
import { createServer } from 'node:net';
import { networkInterfaces } from 'node:os';
import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { loadProject } from '../../src/config/load.ts';
import { reservePorts } from '../../src/sites/serving/ports.ts';
import { openSide } from '../../src/sites/sides.ts';
import { withCleanup } from '../../src/system/cleanup.ts';
import { runContext } from '../../src/system/context.ts';
import { leaseHolder, tryLease } from '../../src/system/leases.ts';
import { listenOnLoopback } from '../../src/system/listen.ts';
import { stateDir } from '../../src/system/paths.ts';
import { startTimeOf } from '../../src/system/processes/table.ts';
import { reapOrphans } from '../../src/system/processes/trees.ts';
import { appWith, LISTEN, NOTE, textAt } from '../support/apps.ts';
import { folderWith, writeFiles } from '../support/folders.ts';

afterEach(() => vi.unstubAllEnvs());

function serverThat(code, serve = {}) {
  const files = { 'start.cjs': `${NOTE} note('start'); ${code}` };
  const build = { installCommand: false, command: 'mkdir dist && cp page.html dist/index.html' };
  const app = appWith({ files, build, serve: { command: 'node start.cjs', ...serve } });
  const open = async () => openSide('.', await loadProject(app.dir), runContext({ cwd: app.dir }));
  return { ...app, open };
}

const hasIpv6 = Object.values(networkInterfaces())
  .flat()
  .some(({ address }) => address === '::1');

test.for([
  [
    'says that it is ready too early',
    `console.log('ready'); setTimeout(() => { ${LISTEN} }, 600);`,
  ],
  [
    'forks workers',
    `const c = require('cluster'); if (c.isPrimary) { c.fork(); c.fork(); } else { ${LISTEN} }`,
  ],
  [
    'detaches',
    `require('child_process').spawn('node', ['server.cjs'], { detached: true, stdio: 'ignore' }).unref();`,
  ],
  ['listens only on ::1', `process.env.LISTEN_ON = '::1'; ${LISTEN}`],
])(
  'a server that %s is served once it answers, then wholly stopped',
  async ([kind, code], { skip }) => {
    skip(kind.includes('::1') && !hasIpv6, 'This machine has no IPv6 loopback.');
    const { open, survivors } = serverThat(code);
    const { site, close } = await open();
    expect(await textAt(site)).toBe('one');
    expect(survivors()).not.toEqual([]);
    await close();
    expect(survivors()).toEqual([]);
  },
);

test.each([0, 1])('a server that exits at start with %i gives its last lines', async (code) => {
  const { open } = serverThat(`console.error('no database'); process.exit(${code});`);
  await expect(open()).rejects.toMatchObject({
    code: 'SERVER_EXITED',
    message: expect.stringMatching(new RegExp(`exited with code ${code}.*no database`, 's')),
  });
});

test('a server that never listens is given up on, and stopped', async () => {
  const { open, survivors } = serverThat('setInterval(() => {}, 1000);', { readyTimeoutMs: 500 });
  await expect(open()).rejects.toMatchObject({ code: 'SERVER_NOT_READY' });
  expect(survivors()).toEqual([]);
});

test('ports are pinned, or counted from CONDUCTOR_PORT past those in use', async () => {
  const portsOfBoth = () =>
    withCleanup(async (defer) => [
      await reservePorts('baseline', defer),
      await reservePorts('candidate', defer),
    ]);
  vi.stubEnv('CONDUCTOR_PORT', '23460');
  expect(await portsOfBoth()).toEqual([
    [23460, 23462],
    [23461, 23463],
  ]);
  const devServer = await listenOnLoopback(createServer(), 23460);
  expect((await portsOfBoth())[0]).toEqual([23462, 23464]);

  vi.stubEnv('CWV_CANDIDATE_PORT', '23471');
  await expect(portsOfBoth()).rejects.toMatchObject({ code: 'BAD_PORT' });
  vi.stubEnv('CWV_BASELINE_PORT', '23460');
  await expect(portsOfBoth()).rejects.toMatchObject({ code: 'PORT_IN_USE' });
  await devServer.close();
  expect((await portsOfBoth()).map(([port]) => port)).toEqual([23460, 23471]);
});

test('a process that took over the id of a crashed run is neither killed nor waited for', () => {
  const stranger = spawn('sleep', ['30'], { detached: true });
  const earlier = { pid: stranger.pid, startedAt: '1' };
  writeFiles(stateDir('processes'), {
    'old.json': { tag: 'tag-of-a-crashed-run', owner: earlier, leader: earlier },
  });
  const lease = join(folderWith(), 'lease');
  tryLease(lease);
  const [claim] = readdirSync(lease);
  renameSync(join(lease, claim), join(lease, claim.replace(/^\d+_\d+/, `${stranger.pid}_1`)));
  reapOrphans();
  expect(tryLease(lease)).not.toBeNull();
  expect(leaseHolder(lease)).toBe(process.pid);
  expect(tryLease(lease)).toBeNull();
  expect(startTimeOf(stranger.pid)).not.toBeNull();
  stranger.kill();
});
