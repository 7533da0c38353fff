// Keeps both sides running between comparisons.
import { projectRootOf } from '../config/load.ts';
import { SIDES, type SideName } from '../config/sides.ts';
import { buildSide, workplaceIn } from '../sites/building/build.ts';
import type { Plan } from '../sites/building/plan.ts';
import {
  isListening,
  type KeptRecord,
  keep,
  runningKept,
  servingKey,
  stopKept,
  waitToUseKept,
} from '../sites/serving/kept.ts';
import { portWishes } from '../sites/serving/ports.ts';
import { requireRepository, type SideNames } from '../sites/targets.ts';
import { withCleanup } from '../system/cleanup.ts';
import type { RunContext } from '../system/context.ts';
import { cannotMeasure, HarnessError } from '../system/errors.ts';
import type { ServerStatus } from '../verdict/setup.ts';
import { plansFor, rolesFor, type ServersOptions, settingOf, startedAs } from './server-plans.ts';

export async function buildServers(
  options: ServersOptions & SideNames & { target?: string },
  context: RunContext,
) {
  const setting = await settingOf(options, context);
  const builds = [];
  for (const plan of await plansFor(options, rolesFor(options.target), setting, context)) {
    const { role, label, snapshot } = plan;
    const running = runningKept(setting.repository, role);
    const { dir, wasCached } =
      running?.key === servingKey(plan)
        ? { ...workplaceIn(running.slot, plan), wasCached: true }
        : await withCleanup((defer) => buildSide(plan, defer, context));
    builds.push({ side: role, label, commit: snapshot.commit, dir, wasCached });
  }
  return builds;
}

/** Returns once both sides answer. */
export async function startServers(
  options: ServersOptions & SideNames,
  context: RunContext,
): Promise<ServerStatus[]> {
  const setting = await settingOf(options, context);
  portWishes();
  await withCleanup(async (defer) => {
    for (const role of SIDES) await waitToUseKept(setting.repository, role, defer, context);
    const plans = await plansFor(options, SIDES, setting, context);
    const toStart = SIDES.filter((role) => !runningKept(setting.repository, role));
    try {
      for (const plan of plans) await keep(plan, options[plan.role], context);
    } catch (error) {
      await Promise.all(toStart.map((role) => stopKept(setting.repository, role)));
      throw error;
    }
  });
  return serversStatus(options, context);
}

/** Rebuilds and restarts the candidate, if the working tree has changed. */
export async function syncServers(
  options: ServersOptions,
  context: RunContext,
): Promise<ServerStatus[]> {
  const setting = await settingOf(options, context);
  // One side is enough: a candidate whose last sync failed is down, and this brings it back.
  if (!SIDES.some((role) => runningKept(setting.repository, role))) {
    throw cannotMeasure(
      'SERVERS_NOT_RUNNING',
      'No side is running.',
      'Start them with `cwv-harness servers start`.',
    );
  }
  await withCleanup(async (defer) => {
    await waitToUseKept(setting.repository, 'candidate', defer, context);
    const names = startedAs(setting);
    for (const plan of await plansFor(names, ['candidate'], setting, context)) {
      await keep(plan, names.candidate, context);
    }
  });
  return serversStatus(options, context);
}

export async function serversStatus(
  options: ServersOptions,
  context: RunContext,
): Promise<ServerStatus[]> {
  const setting = await settingOf(options, context);
  const records = SIDES.map((role) => runningKept(setting.repository, role));
  const plans = records.some(Boolean)
    ? await plansFor(startedAs(setting), SIDES, setting, context).catch(noPlans)
    : [];
  return Promise.all(SIDES.map((role, index) => statusOf(role, records[index], plans[index])));
}

/** A side that can no longer be planned, say because its branch is gone, is simply out of date. */
function noPlans(error: unknown): Plan[] {
  if (error instanceof HarnessError) return [];
  throw error;
}

async function statusOf(
  side: SideName,
  record?: KeptRecord | null,
  plan?: Plan,
): Promise<ServerStatus> {
  if (!record) return { side, state: 'stopped' };
  const { label, url, directUrl = url, commit, dir, logFile } = record.site;
  const freshness = plan && servingKey(plan) === record.key ? 'running' : 'out of date';
  const state = (await isListening(record)) ? freshness : 'not answering';
  const edgeUrl = url === directUrl ? undefined : url;
  return { side, state, label, url: directUrl, edgeUrl, commit, dir, logFile, pid: record.pid };
}

/** Returns the sides that were running. */
export async function stopServers(
  options: ServersOptions,
  context: RunContext,
): Promise<SideName[]> {
  // A config that no longer loads must not keep anyone from stopping what it started.
  const repository = await requireRepository({ root: projectRootOf(context.cwd, options.config) });
  const wereRunning = await Promise.all(SIDES.map((role) => stopKept(repository, role)));
  return SIDES.filter((_, index) => wereRunning[index]);
}
