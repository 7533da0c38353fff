// The way in: from the names that a user gave to sites that answer.

import type { Project } from '../config/load.ts';
import type { SideName } from '../config/sides.ts';
import { type Defer, holding } from '../system/cleanup.ts';
import type { RunContext } from '../system/context.ts';
import type { Problem } from '../system/errors.ts';
import { buildSide } from './building/build.ts';
import type { Plan } from './building/plan.ts';
import { keep, runningKept, servingKey, tryToUseKept } from './serving/kept.ts';
import { portWishes } from './serving/ports.ts';
import { addressBehindEdge, originOfFolder, prepareSide, startSide } from './serving/serve.ts';
import type { Site } from './site.ts';
import { planOf, type SideNames, type Target, targetOf, targetsOf } from './targets.ts';
import { warningsOn } from './warnings.ts';

export type { Site };

interface Opened {
  /** Values from env files that look secret, for reports to mask. */
  secrets: string[];
  /** Stops every server that was started for this. */
  close(): Promise<void>;
}

export interface Sides extends Opened {
  baseline: Site;
  candidate: Site;
  /** What a reader of the result must know. Each has also been sent as a progress note. */
  warnings: Problem[];
  /** For `runSmoke`. It holds secrets: never store it. */
  candidatePlan: Plan | null;
}

/** Each name is an address, a folder, a git ref, or `.` for the working tree. */
export async function openSides(
  names: SideNames,
  project: Project,
  context: RunContext,
): Promise<Sides> {
  return openTargets(await targetsOf(names, project, context.cwd), project, context);
}

/** For a caller that has resolved the names already, which takes a snapshot of the working tree. */
export async function openTargets(
  targets: Record<SideName, Target>,
  project: Project,
  context: RunContext,
): Promise<Sides> {
  const both = [targets.baseline, targets.candidate];
  const warnings = await warningsOn(both);
  for (const { message, nextStep } of warnings) {
    context.onProgress({ kind: 'note', message: `${message} ${nextStep}` });
  }
  return holding(async (defer) => {
    const [baseline, candidate] = (await openAll(both, project, defer, context)) as [Site, Site];
    const candidatePlan = planOf(targets.candidate);
    return { baseline, candidate, warnings, secrets: secretsOf(both), candidatePlan };
  });
}

/** One side alone, by default the working tree. */
export async function openSide(
  name: string | undefined,
  project: Project,
  context: RunContext,
): Promise<Opened & { site: Site }> {
  const target = await targetOf(name ?? '.', 'candidate', project, context.cwd);
  return holding(async (defer) => {
    const [site] = (await openAll([target], project, defer, context)) as [Site];
    return { site, secrets: secretsOf([target]) };
  });
}

/** Both sides get the same env files. */
const secretsOf = (targets: Target[]) => targets.map(planOf).find(Boolean)?.secrets ?? [];

type Start = (context: RunContext) => Promise<Site>;

async function openAll(
  targets: Target[],
  project: Project,
  defer: Defer,
  context: RunContext,
): Promise<Site[]> {
  if (targets.some(planOf)) portWishes();
  // In turn: a build takes every core, and two installs or migrations at once can damage each other.
  const starts: Start[] = [];
  for (const target of targets) starts.push(await makeReady(target, project, defer, context));

  const failed = new AbortController();
  const signal = AbortSignal.any([context.signal, failed.signal]);
  const sites = await Promise.all(
    starts.map((start) => start({ ...context, signal }).catch((error) => failed.abort(error))),
  );
  failed.signal.throwIfAborted();
  return sites as Site[];
}

async function makeReady(
  target: Target,
  project: Project,
  defer: Defer,
  context: RunContext,
): Promise<Start> {
  const { label } = target;
  if (target.kind === 'address') return async () => ({ label, url: target.url, servedByUs: false });
  if (target.kind === 'folder') {
    const { dir, page } = target;
    const { edge, fallback } = project.config.serve;
    const origin = await originOfFolder(dir, { fallback }, defer);
    return async () => ({
      label,
      dir,
      ...(await addressBehindEdge(origin, { edge, page }, defer)),
    });
  }
  const kept = await keptSiteFor(target.plan, defer, context);
  if (kept) return async () => ({ ...kept, label });
  const place = await prepareSide(await buildSide(target.plan, defer, context), defer, context);
  return (linked) => startSide(place, defer, linked);
}

/** The side that `servers start` left running, if it is this one, brought up to date. */
async function keptSiteFor(plan: Plan, defer: Defer, context: RunContext): Promise<Site | null> {
  const { repository } = plan.snapshot;
  const running = runningKept(repository, plan.role);
  const isThisSide = running?.site.label === plan.label || running?.key === servingKey(plan);
  if (!isThisSide || !tryToUseKept(repository, plan.role, defer)) return null;
  const { site } = await keep(plan, running?.name, context);
  context.onProgress({ kind: 'note', message: `Using the running ${plan.role} (${plan.label}).` });
  return site;
}
