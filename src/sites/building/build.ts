// Brings a slot of the cache to the build that a plan asks for.
import { mkdir, rm, writeFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import type { Defer } from '../../system/cleanup.ts';
import type { RunContext } from '../../system/context.ts';
import { HarnessError } from '../../system/errors.ts';
import { isWithin } from '../../system/folders.ts';
import { git } from '../../system/git.ts';
import { reapOrphans } from '../../system/processes/trees.ts';
import { buildImages, reapComposeProjects } from '../serving/compose.ts';
import { environmentFor } from './environment.ts';
import { installFor } from './install.ts';
import type { Plan } from './plan.ts';
import { claimSlot, readSlotState, type SlotState, trimCache, writeSlotState } from './slots.ts';
import { checkOut } from './snapshot.ts';
import { clearLog, runStep, type Workplace } from './steps.ts';

export interface Built extends Workplace {
  wasCached: boolean;
}

const copyIn = (slot: string) => join(slot, 'copy');

export function workplaceIn(slot: string, plan: Plan): Workplace {
  const { root, prefix } = plan.snapshot.repository;
  const dir = resolve(copyIn(slot), prefix);
  return { plan, slot, dir, env: environmentFor(dir, root, plan.variables) };
}

/** The slot stays this side's alone until the deferred clean-up runs. */
export async function buildSide(plan: Plan, defer: Defer, context: RunContext): Promise<Built> {
  const { slot, release } = claimSlot(plan);
  defer(trimCache);
  defer(release);
  // What a killed run left behind may still be writing to the slot.
  reapOrphans();
  await reapComposeProjects(context);

  const before = readSlotState(slot);
  if (before?.buildKey === plan.buildKey) return { ...workplaceIn(slot, plan), wasCached: true };
  await writeSlotState(slot, null);
  await layOutFiles(slot, plan, before, context.signal);
  const place = workplaceIn(slot, plan);
  const state: SlotState = {
    commit: plan.snapshot.commit,
    installKey: null,
    buildKey: null,
    localFiles: Object.keys(plan.localFiles),
  };
  try {
    state.installKey = await install(place, before?.installKey, context);
    await build(place, context);
  } catch (error) {
    // A command that ended by itself left whole files, so a typo does not cost the dependencies.
    const endedByItself = error instanceof HarnessError && error.code.endsWith('_FAILED');
    if (endedByItself) await writeSlotState(slot, state);
    throw error;
  }
  await writeSlotState(slot, { ...state, buildKey: plan.buildKey });
  return { ...place, wasCached: false };
}

async function layOutFiles(
  slot: string,
  plan: Plan,
  before: SlotState | null,
  signal: AbortSignal,
) {
  const copy = copyIn(slot);
  const stale = before ? before.localFiles.map((path) => join(copy, path)) : [copy];
  for (const path of stale) await rm(path, { recursive: true, force: true, maxRetries: 3 });
  await checkOut(plan.snapshot, copy, signal);

  // Few builds delete the output of a source that is gone.
  const app = resolve(copy, plan.snapshot.repository.prefix);
  const output = resolve(app, plan.serve.static ?? '.');
  const isOutputOnly = plan.build.command && isWithin(copy, output) && !isWithin(output, app);
  if (before && isOutputOnly) {
    await git(copy, ['--literal-pathspecs', 'clean', '-dxf', '-e', 'node_modules', '--', output]);
  }
  for (const [path, content] of Object.entries(plan.localFiles)) {
    const file = join(copy, path);
    await mkdir(dirname(file), { recursive: true });
    // In this commit it may be a link, and writing through that would change a file elsewhere.
    await rm(file, { force: true });
    await writeFile(file, content, { encoding: 'base64', mode: 0o600 });
  }
}

function announce(doing: string, { plan }: Workplace, context: RunContext): void {
  context.onProgress({ kind: 'note', message: `${doing} the ${plan.role} (${plan.label}).` });
}

async function install(
  place: Workplace,
  installedKey: string | null | undefined,
  context: RunContext,
) {
  const wanted = await installFor(place);
  if (!wanted) return null;
  const isCurrent = wanted.key === installedKey;
  if (!isCurrent) announce('Installing the dependencies of', place, context);
  clearLog(place.slot, 'install');
  // In production mode, package managers leave out the tools that the build needs.
  const { NODE_ENV, ...modeless } = place.env;
  const env = NODE_ENV === 'production' ? modeless : place.env;
  for (const step of isCurrent ? wanted.scripts : [wanted]) {
    const where = { ...place, ...step, env: { ...env, PWD: step.dir } };
    await runStep('install', step.command, where, context.signal);
  }
  return wanted.key;
}

async function build(place: Workplace, context: RunContext): Promise<void> {
  const { command } = place.plan.build;
  const { compose } = place.plan.serve;
  if (command || compose) announce('Building', place, context);
  clearLog(place.slot, 'build');
  if (command) await runStep('build', command, place, context.signal);
  if (compose) await buildImages(place, compose, context.signal);
}
