// Whoever wants a lock puts up a flag with a name of its own, and goes ahead only if it sees no
// other. So a dead holder's flag can be taken down at once, by anyone, which a single lock file
// does not allow: two waiters could both replace it. Flags are empty folders, which git ignores.
import { createHash, randomUUID } from 'node:crypto';
import { mkdir, readdir, rm, stat, utimes } from 'node:fs/promises';
import { hostname } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { RunContext } from './context.ts';
import { stateDir } from './paths.ts';

/** For a flag whose process cannot be asked: it is on another machine, or its id was reused. */
const ABANDONED_MS = 30_000;
const HOST = createHash('sha256').update(hostname()).digest('hex').slice(0, 8);

/** Runs `work` while nobody else holds `path`, which need not exist. */
export async function withLock<T>(
  path: string,
  work: () => Promise<T>,
  { signal, onWait }: { signal?: AbortSignal; onWait?: () => void } = {},
): Promise<T> {
  const own = `${path}.lock-${HOST}-${process.pid}-${randomUUID()}`;
  await mkdir(dirname(path), { recursive: true });
  for (let tries = 0; ; tries++) {
    if (!(await hasRival(path, own))) {
      await mkdir(own);
      const refresh = () => utimes(own, new Date(), new Date()).catch(() => {});
      const heartbeat = setInterval(refresh, ABANDONED_MS / 6).unref();
      try {
        if (!(await hasRival(path, own))) return await work();
      } finally {
        clearInterval(heartbeat);
        await takeDown(own);
      }
    }
    if (tries === 0) onWait?.();
    // A long wait polls slowly, since the holder may be timing something.
    await sleep(5 + Math.random() * (tries < 100 ? 45 : 400), undefined, { signal });
  }
}

/** Two measurements at once would slow each other, so they take turns. */
export function withMachineToItself<T>(context: RunContext, work: () => Promise<T>): Promise<T> {
  // A command that a lab is timing may itself measure, and would wait for its parent for ever.
  const holder = Number(process.env.CWV_HARNESS_MEASURING);
  if (holder && holder !== process.pid && isRunning(holder)) return work();

  const message = 'Another measurement is running on this machine. Waiting for it to end.';
  const tellingChildren = () => {
    process.env.CWV_HARNESS_MEASURING = String(process.pid);
    return work().finally(() => delete process.env.CWV_HARNESS_MEASURING);
  };
  return withLock(join(stateDir(), 'measurement'), tellingChildren, {
    signal: context.signal,
    onWait: () => context.onProgress({ kind: 'note', message }),
  });
}

async function hasRival(path: string, own: string): Promise<boolean> {
  const prefix = `${basename(path)}.lock-`;
  for (const name of await readdir(dirname(path))) {
    if (!name.startsWith(prefix) || name === basename(own)) continue;
    const flag = join(dirname(path), name);
    const [host, pid] = name.slice(prefix.length).split('-');
    const refreshedAt = (await stat(flag).catch(() => null))?.mtimeMs ?? 0;
    const isDead = host === HOST && !isRunning(Number(pid));
    if (!isDead && Date.now() - refreshedAt < ABANDONED_MS) return true;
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
