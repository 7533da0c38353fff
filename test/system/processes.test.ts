import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test, vi } from 'vitest';
import { leaseHolder, tryLease } from '../../src/system/leases.ts';
import { withLock } from '../../src/system/locks.ts';
import { startProcess } from '../../src/system/processes/start.ts';
import { startTimeOf } from '../../src/system/processes/table.ts';
import { folderWith } from '../support/folders.ts';

test('stopping a process also ends a child that detached and ignores SIGTERM', async () => {
  const stubborn = `process.on('SIGTERM', () => {}); console.log(process.pid); setInterval(() => {}, 1000)`;
  const parent = `child_process.spawn(process.execPath, ['-e', ${JSON.stringify(stubborn)}], { detached: true, stdio: 'inherit' }).unref()`;
  const { child, stop } = startProcess([process.execPath, '-e', parent], {
    env: { FORCE_COLOR: '0' },
  });
  const pid = Number((await once(child.stdout, 'data'))[0]);
  expect(startTimeOf(pid)).not.toBeNull();
  await stop(100);
  await vi.waitFor(() => expect(startTimeOf(pid)).toBeNull());
});

test('a server behind a shell gets one SIGTERM, and so can clean up', async () => {
  const cwd = folderWith({
    'server.cjs': `process.once('SIGTERM', () => setTimeout(() => { require('fs').writeFileSync('clean', ''); process.exit() }, 100));
      console.log('up'); setInterval(() => {}, 1000);`,
  });
  const { child, stop } = startProcess('node server.cjs; true', { cwd });
  await once(child.stdout, 'data');
  await stop(20_000);
  expect(existsSync(join(cwd, 'clean'))).toBe(true);
});

test('holders of a lock take turns, and a waiter can give up', async () => {
  const path = join(folderWith(), 'thing');
  const inside = [];
  const hold = () =>
    withLock(path, async () => {
      inside.push('in');
      await sleep(20);
      inside.push('out');
    });
  await Promise.all([hold(), hold(), hold()]);
  expect(inside.join()).toBe('in,out,in,out,in,out');
  const waiting = () => withLock(path, hold, { signal: AbortSignal.timeout(50) });
  await expect(withLock(path, waiting)).rejects.toThrow(/aborted/);
});

test("a lease outlasts its holder's sleep, but another machine's must be kept fresh", () => {
  const [here, elsewhere] = [folderWith(), folderWith()];
  const age = (dir) => utimesSync(join(dir, readdirSync(dir)[0]), 0, 0);
  tryLease(here);
  age(here);
  expect(tryLease(here)).toBeNull();

  mkdirSync(join(elsewhere, `${process.pid}_1_claim_of-another-host`));
  expect([tryLease(elsewhere), leaseHolder(elsewhere)]).toEqual([null, null]);
  age(elsewhere);
  expect(tryLease(elsewhere)).not.toBeNull();
});
