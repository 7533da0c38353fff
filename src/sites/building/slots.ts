// The build cache. A slot is one copy of a repository, used by one side at a time.
import { randomUUID } from 'node:crypto';
import { existsSync, readdirSync, statSync, utimesSync } from 'node:fs';
import { rename, rm } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { readOwnJson, writeJson } from '../../system/files.ts';
import { tryLease } from '../../system/leases.ts';
import { buildsDir } from '../../system/paths.ts';
import { type Plan, projectId } from './plan.ts';

/** Past this many, a project's next ref takes over its oldest copy, dependencies and all. */
const REFS_PER_PROJECT = 3;
const MAX_SLOTS = 10;
const MAX_IDLE_MS = 30 * 86_400_000;
const STATE_VERSION = 1;

/** Written only after a step has run to its end. A slot with no state is not to be trusted. */
export interface SlotState {
  commit: string | null;
  /** Null when the last install or build failed. */
  installKey: string | null;
  buildKey: string | null;
  localFiles: string[];
}

const stateFile = (slot: string) => join(slot, 'state.json');
const leaseOf = (slot: string) => tryLease(join(slot, 'lease'));
const lastUsedAt = (slot: string) => statSync(slot, { throwIfNoEntry: false })?.mtimeMs ?? 0;

export function readSlotState(slot: string): SlotState | null {
  return readOwnJson(stateFile(slot), STATE_VERSION);
}

export function writeSlotState(slot: string, state: SlotState | null): Promise<void> {
  if (!state) return rm(stateFile(slot), { force: true });
  return writeJson(stateFile(slot), { ...state, version: STATE_VERSION });
}

/** The next run that takes the slot builds again. */
export async function distrustBuild(slot: string): Promise<void> {
  const state = readSlotState(slot);
  if (state) await writeSlotState(slot, { ...state, buildKey: null });
}

/** Most recently used first. */
function allSlots(): string[] {
  const cache = buildsDir();
  return readdirSync(cache, { withFileTypes: true })
    .filter((entry) => entry.isDirectory())
    .map(({ name }) => join(cache, name))
    .sort((a, b) => lastUsedAt(b) - lastUsedAt(a));
}

/** The free slot that leaves the least to do for this plan, or a new one. */
export function claimSlot(plan: Plan): { slot: string; release: () => void } {
  const family = `${projectId(plan.snapshot.repository)}-${plan.isWorkingTree ? 'work' : 'ref'}-`;
  const slots = allSlots().filter((slot) => basename(slot).startsWith(family));
  const built = slots.filter((slot) => readSlotState(slot)?.buildKey === plan.buildKey);
  const ofCommit = slots.filter((slot) => readSlotState(slot)?.commit === plan.snapshot.commit);
  const unfinished = slots.filter((slot) => !readSlotState(slot)?.buildKey);
  const oldest = slots.length >= REFS_PER_PROJECT ? slots.toReversed() : [];
  const fresh = join(buildsDir(), family + randomUUID().slice(0, 8));
  for (const slot of [
    ...built,
    ...(plan.isWorkingTree ? slots : [...ofCommit, ...unfinished, ...oldest]),
    fresh,
  ]) {
    const release = leaseOf(slot);
    if (!release) continue;
    utimesSync(slot, new Date(), new Date());
    return { slot, release };
  }
  return claimSlot(plan);
}

/** Deletes the free slots that are past the cache's bounds. */
export async function trimCache(): Promise<void> {
  const isTrash = (slot: string) => basename(slot).startsWith('trash-');
  const isSpare = (slot: string, rank: number) =>
    rank >= MAX_SLOTS || isTrash(slot) || Date.now() - lastUsedAt(slot) > MAX_IDLE_MS;
  for (const slot of allSlots().filter(isSpare)) {
    const release = existsSync(slot) && leaseOf(slot);
    if (!release) continue;
    // Moved first, so that a deletion cut short leaves nothing that looks like a build.
    const trash = join(buildsDir(), `trash-${randomUUID()}`);
    // What cannot be deleted now, as on Windows while a file is open, is tried again next time.
    await rename(slot, trash)
      .then(() => rm(trash, { recursive: true, force: true, maxRetries: 3 }))
      .catch(release);
  }
}
