// Work that must take turns.
import { join } from 'node:path';
import type { RunContext } from './context.ts';
import { type Waiting, waitForLease } from './leases.ts';
import { stateDir } from './paths.ts';
import { sendSignal } from './processes/table.ts';

/** Runs `work` while nobody else holds `path`, which need not exist. */
export async function withLock<T>(
  path: string,
  work: () => Promise<T>,
  waiting: Waiting = {},
): Promise<T> {
  const release = await waitForLease(`${path}.lock`, waiting);
  try {
    return await work();
  } finally {
    release();
  }
}

/** Two measurements at once would slow each other, so they take turns. */
export function withMachineToItself<T>(context: RunContext, work: () => Promise<T>): Promise<T> {
  // A command that a lab is timing may itself measure, and would wait for its parent for ever.
  const holder = Number(process.env.CWV_HARNESS_MEASURING);
  if (holder && holder !== process.pid && sendSignal(holder, 0)) return work();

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
