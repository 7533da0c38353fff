// `withLock` waits ten seconds for a killed holder, and two waiters can then both take its place.
// A count of trials cannot allow that. Here each writer puts up a flag with a name of its own and
// goes ahead only if it sees no other, so a dead writer's flag can be taken down at once, by anyone.
// Flags are empty folders, which git does not show.
import { randomUUID } from 'node:crypto';
import { mkdir, readdir, rm, stat } from 'node:fs/promises';
import { hostname } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { shortHash } from './ledger-lines.ts';

/** For a flag whose process cannot be asked: it is on another machine, or its id was reused. */
const ABANDONED_MS = 30_000;
const HOST = shortHash(hostname()).slice(0, 8);

export async function withLedgerLock<T>(file: string, work: () => Promise<T>): Promise<T> {
  const own = `${file}.lock-${HOST}-${process.pid}-${randomUUID()}`;
  await mkdir(dirname(file), { recursive: true });
  for (;;) {
    if (!(await hasRival(file, own))) {
      await mkdir(own);
      try {
        if (!(await hasRival(file, own))) return await work();
      } finally {
        await takeDown(own);
      }
    }
    await sleep(5 + Math.random() * 45);
  }
}

async function hasRival(file: string, own: string): Promise<boolean> {
  const prefix = `${basename(file)}.lock-`;
  for (const name of await readdir(dirname(file))) {
    const flag = join(dirname(file), name);
    if (!name.startsWith(prefix) || flag === own) continue;
    const [host, pid] = name.slice(prefix.length).split('-');
    const raisedAt = (await stat(flag).catch(() => null))?.mtimeMs ?? 0;
    const isDead = host === HOST && !isRunning(Number(pid));
    if (!isDead && Date.now() - raisedAt < ABANDONED_MS) return true;
    await takeDown(flag);
  }
  return false;
}

const takeDown = (flag: string) => rm(flag, { recursive: true, force: true });

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}
