import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { lock } from 'proper-lockfile';
import type { RunContext } from './context.ts';
import { stateDir } from './paths.ts';

/** A holder refreshes its lock twice in this time, so an older lock belongs to a dead process. */
const STALE_MS = 10_000;
const RETRY_MS = 50;

/** Runs `work` while no other process holds `path`, which need not exist. */
export async function withLock<T>(
  path: string,
  work: () => Promise<T>,
  { signal, onWait }: { signal?: AbortSignal; onWait?: () => void } = {},
): Promise<T> {
  for (let tries = 0; ; tries++) {
    const release = await tryLock(path);
    if (release) return work().finally(release);
    if (tries === 0) onWait?.();
    await sleep(RETRY_MS, undefined, { signal });
  }
}

async function tryLock(path: string): Promise<(() => Promise<void>) | null> {
  // A laptop that slept wakes to find its lock stale. That is no reason to crash.
  let lost = false;
  const onCompromised = () => {
    lost = true;
  };
  try {
    const release = await lock(path, { realpath: false, stale: STALE_MS, onCompromised });
    return async () => (lost ? undefined : release());
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ELOCKED') return null;
    throw error;
  }
}

/** Two measurements at once would slow each other, so they take turns. */
export function withMachineToItself<T>(context: RunContext, work: () => Promise<T>): Promise<T> {
  const message = 'Another measurement is running on this machine. Waiting for it to end.';
  return withLock(join(stateDir(), 'measurement'), work, {
    signal: context.signal,
    onWait: () => context.onProgress({ kind: 'note', message }),
  });
}
