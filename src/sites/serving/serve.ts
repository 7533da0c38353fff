// Takes a folder or a finished build to a site that answers.

import { resolve } from 'node:path';
import type { Defer } from '../../system/cleanup.ts';
import type { RunContext } from '../../system/context.ts';
import { cannotMeasure } from '../../system/errors.ts';
import { isFolder } from '../../system/folders.ts';
import { buildSide, workplaceIn } from '../building/build.ts';
import type { Plan } from '../building/plan.ts';
import { clearLog, logFileOf, runStep, type Workplace } from '../building/steps.ts';
import { startEdge } from '../hosting/edge.ts';
import { type FolderOptions, serveFolder } from '../hosting/static-server.ts';
import type { Site } from '../site.ts';
import { startAppServer } from './app-server.ts';
import { startContainers } from './compose.ts';
import { reservePorts } from './ports.ts';

type Address = Pick<Site, 'url' | 'directUrl' | 'trustedKey' | 'servedByUs'>;

/** `page` is the path after the origin's slash. */
export async function addressBehindEdge(
  origin: string,
  { edge, page = '', edgePort }: { edge: boolean; page?: string; edgePort?: number },
  defer: Defer,
): Promise<Address> {
  const directUrl = `${origin}/${page}`;
  if (!edge) return { url: directUrl, directUrl, servedByUs: true };
  const front = await startEdge(origin, edgePort).catch((error) => {
    if (error.code === 'EADDRINUSE') return startEdge(origin);
    throw error;
  });
  defer(front.close);
  return { url: `${front.url}/${page}`, directUrl, trustedKey: front.trustedKey, servedByUs: true };
}

export async function originOfFolder(
  dir: string,
  options: FolderOptions,
  defer: Defer,
): Promise<string> {
  const served = await serveFolder(dir, options);
  defer(served.close);
  return served.url;
}

function onPorts(place: Workplace, [port, port2]: number[]): Workplace {
  const own = { PORT: String(port), PORT2: String(port2), CWV_SIDE: place.plan.role };
  return { ...place, env: { ...place.env, ...own } };
}

/** Where to run a command of a side: in its running copy, or else in one that is built for it. */
export async function placeForCommand(
  plan: Plan,
  running: { slot: string; ports: number[] } | null,
  defer: Defer,
  context: RunContext,
): Promise<Workplace> {
  if (running) return onPorts(workplaceIn(running.slot, plan), running.ports);
  return onPorts(await buildSide(plan, defer, context), await reservePorts(plan.role, defer));
}

/** Gives the side its ports, and runs `serve.prepare`. What that starts lives as long as the side. */
export async function prepareSide(
  built: Workplace,
  defer: Defer,
  context: RunContext,
  earlierPorts?: number[],
): Promise<Workplace> {
  const { role, label, serve } = built.plan;
  const place = onPorts(built, await reservePorts(role, defer, earlierPorts));
  clearLog(place.slot, 'prepare');
  clearLog(place.slot, 'server');
  if (serve.prepare) {
    context.onProgress({ kind: 'note', message: `Preparing the ${role} (${label}).` });
    await runStep('prepare', serve.prepare, place, context.signal, defer);
  }
  return place;
}

export async function startSide(
  place: Workplace,
  defer: Defer,
  context: RunContext,
  edgePort?: number,
): Promise<Site> {
  const { label, serve, snapshot } = place.plan;
  const origin = await startOrigin(place, defer, context);
  return {
    label,
    ...(await addressBehindEdge(origin, { edge: serve.edge, edgePort }, defer)),
    commit: snapshot.commit ?? undefined,
    tree: snapshot.tree,
    dir: place.dir,
    logFile: logFileOf(place.slot, 'server'),
  };
}

function startOrigin(place: Workplace, defer: Defer, context: RunContext): Promise<string> {
  const { role, label, serve } = place.plan;
  if (serve.command) return startAppServer(serve.command, place, defer, context);
  if (serve.compose) return startContainers(place, serve.compose, defer, context);
  const folder = resolve(place.dir, serve.static ?? '.');
  if (!isFolder(folder)) {
    throw cannotMeasure(
      'NO_STATIC_FOLDER',
      `The ${role} (${label}) has no folder "${serve.static}" in ${place.dir}.`,
      'Set "serve.static" to the folder that "build.command" writes. A git-ignored folder must be made by that command.',
    );
  }
  return originOfFolder(folder, { fallback: serve.fallback, port: Number(place.env.PORT) }, defer);
}
