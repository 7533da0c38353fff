// Sides that stay up between comparisons. Each is held by a process of its own: see keeper.ts.

import { fork } from 'node:child_process';
import { connect } from 'node:net';
import { join, resolve as resolvePath } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { urlToHttpOptions } from 'node:url';
import type { SideName } from '../../config/sides.ts';
import type { Defer } from '../../system/cleanup.ts';
import type { Progress, RunContext } from '../../system/context.ts';
import { cannotMeasure, HarnessError, type Problem } from '../../system/errors.ts';
import { readOwnJson } from '../../system/files.ts';
import type { Repository } from '../../system/git.ts';
import { leaseHolder, tryLease, waitForLease } from '../../system/leases.ts';
import { packagePath, stateDir } from '../../system/paths.ts';
import { sendSignal } from '../../system/processes/table.ts';
import { reapOrphans } from '../../system/processes/trees.ts';
import { type Plan, projectId } from '../building/plan.ts';
import { fingerprint, type Site } from '../site.ts';

/** What a keeper writes once its side answers. It stays after the keeper, to find the logs by. */
export interface KeptRecord {
  version: 1;
  pid: number;
  /** As the user named the side. Missing for the default. */
  name?: string;
  key: string;
  site: Site;
  slot: string;
  ports: number[];
}

export interface KeeperOrder {
  plan: Plan;
  name?: string;
}

export type KeeperMessage =
  | { kind: 'progress'; progress: Progress }
  | { kind: 'ready' }
  | { kind: 'failed'; errorKind: HarnessError['kind']; problem: Problem };

const POLL_MS = 25;
/** Long enough for Compose to take a project down. */
const STOP_GRACE_MS = 70_000;

export function keptFiles(repository: Repository, role: SideName) {
  const dir = stateDir('servers', projectId(repository), role);
  return { record: join(dir, 'side.json'), keeper: join(dir, 'keeper'), user: join(dir, 'user') };
}

/** Equal for two plans when a side started from one is right for the other. */
export const servingKey = ({ buildKey, serve }: Plan) => fingerprint(buildKey, serve);

export function lastKept(repository: Repository, role: SideName): KeptRecord | null {
  return readOwnJson(keptFiles(repository, role).record, 1);
}

/** The record of the side, if it is running. */
export function runningKept(repository: Repository, role: SideName): KeptRecord | null {
  const record = lastKept(repository, role);
  return record && record.pid === leaseHolder(keptFiles(repository, role).keeper) ? record : null;
}

/** While one run uses a kept side, no other restarts it. Returns whether it was free. */
export function tryToUseKept(repository: Repository, role: SideName, defer: Defer): boolean {
  const release = tryLease(keptFiles(repository, role).user);
  if (release) defer(release);
  return release !== null;
}

export async function waitToUseKept(
  repository: Repository,
  role: SideName,
  defer: Defer,
  context: RunContext,
): Promise<void> {
  const message = `Another run is using the ${role}. Waiting for it to end.`;
  const onWait = () => context.onProgress({ kind: 'note', message });
  defer(await waitForLease(keptFiles(repository, role).user, { signal: context.signal, onWait }));
}

/** Starts or restarts the side unless it is running, answering and up to date. */
export async function keep(
  plan: Plan,
  name: string | undefined,
  context: RunContext,
): Promise<KeptRecord> {
  const { repository } = plan.snapshot;
  const running = runningKept(repository, plan.role);
  if (running?.key === servingKey(plan) && (await isListening(running))) return running;
  await stopKept(repository, plan.role);
  await startKeeper({ plan, name }, context);
  return lastKept(repository, plan.role) as KeptRecord;
}

export function isListening({ site }: KeptRecord): Promise<boolean> {
  const { hostname, port } = urlToHttpOptions(new URL(site.directUrl ?? site.url));
  return new Promise((resolve) => {
    const socket = connect(Number(port), String(hostname), () =>
      resolve(Boolean(socket.destroy())),
    );
    socket.on('error', () => resolve(false));
  });
}

/** Returns whether it was running. */
export async function stopKept(repository: Repository, role: SideName): Promise<boolean> {
  const { keeper } = keptFiles(repository, role);
  const pid = leaseHolder(keeper);
  if (pid) sendSignal(pid, 'SIGTERM');
  const deadline = performance.now() + STOP_GRACE_MS;
  while (pid && leaseHolder(keeper) === pid) {
    if (performance.now() > deadline) sendSignal(pid, 'SIGKILL');
    await sleep(POLL_MS);
  }
  reapOrphans();
  return pid !== null;
}

async function startKeeper(order: KeeperOrder, context: RunContext): Promise<void> {
  context.signal.throwIfAborted();
  const home = process.env.CWV_HARNESS_HOME;
  // Not `startProcess`: this one process is meant to outlive us.
  const keeper = fork(packagePath('dist', 'sites', 'serving', 'keeper.js'), {
    cwd: stateDir(),
    execArgv: [],
    detached: true,
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    env: { ...process.env, CWV_HARNESS_HOME: home && resolvePath(home) },
  });
  const interrupt = () => keeper.kill();
  context.signal.addEventListener('abort', interrupt);
  try {
    await new Promise<void>((resolve, reject) => {
      let failure = cannotMeasure(
        'KEEPER_ENDED',
        `The ${order.plan.role} was stopped as it started.`,
        'Start it again.',
      );
      keeper.on('message', (message: KeeperMessage) => {
        if (message.kind === 'progress') context.onProgress(message.progress);
        else if (message.kind === 'ready') resolve();
        else failure = new HarnessError(message.errorKind, message.problem);
      });
      keeper.on('error', reject).on('close', () => reject(failure));
      keeper.send(order);
    });
  } finally {
    context.signal.removeEventListener('abort', interrupt);
    if (keeper.connected) keeper.disconnect();
    keeper.unref();
  }
}
