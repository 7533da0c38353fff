// The program that holds one side for `servers start`: it builds, serves, and waits to be stopped.
import { once } from 'node:events';
import { withCleanup } from '../../system/cleanup.ts';
import { runContext } from '../../system/context.ts';
import { HarnessError, toProblem } from '../../system/errors.ts';
import { writeJson } from '../../system/files.ts';
import { tryLease } from '../../system/leases.ts';
import { buildSide } from '../building/build.ts';
import {
  type KeeperMessage,
  type KeeperOrder,
  type KeptRecord,
  keptFiles,
  lastKept,
  servingKey,
} from './kept.ts';
import { prepareSide, startSide } from './serve.ts';

const tell = (message: KeeperMessage) =>
  new Promise((resolve) => process.send?.(message, undefined, {}, resolve));

const stopping = new AbortController();
const stop = () => stopping.abort();
const stopped = once(stopping.signal, 'abort');
// Until the side is ready, it ends with the command that asked for it.
process.on('SIGTERM', stop).on('SIGINT', stop).on('disconnect', stop);

async function hold({ plan, name }: KeeperOrder): Promise<void> {
  const { repository } = plan.snapshot;
  const files = keptFiles(repository, plan.role);
  const context = runContext({
    signal: stopping.signal,
    onProgress: (progress) => tell({ kind: 'progress', progress }),
  });
  // Never given back: it ends with this process, after every clean-up.
  if (!tryLease(files.keeper)) return;
  await withCleanup(async (defer) => {
    // The same ports again, so that an open tab goes on working after a sync.
    const earlier = lastKept(repository, plan.role);
    const edgePort = earlier?.site.trustedKey ? Number(new URL(earlier.site.url).port) : undefined;
    const place = await prepareSide(
      await buildSide(plan, defer, context),
      defer,
      context,
      earlier?.ports,
    );
    const record: KeptRecord = {
      version: 1,
      pid: process.pid,
      name,
      key: servingKey(plan),
      site: await startSide(place, defer, context, edgePort),
      slot: place.slot,
      ports: [place.env.PORT, place.env.PORT2].map(Number),
    };
    await writeJson(files.record, record);
    process.off('disconnect', stop);
    await tell({ kind: 'ready' });
    await stopped;
  });
}

const [order] = await once(process, 'message');
await hold(order).catch((error) => {
  const errorKind = error instanceof HarnessError ? error.kind : 'cannot-measure';
  return tell({ kind: 'failed', errorKind, problem: toProblem(error) });
});
process.exit();
