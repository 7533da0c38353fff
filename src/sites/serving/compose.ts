// Runs a side as a Docker Compose project of its own.
import { readdirSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import type { ComposeSettings } from '../../config/site-settings.ts';
import type { Defer } from '../../system/cleanup.ts';
import type { RunContext } from '../../system/context.ts';
import { HarnessError } from '../../system/errors.ts';
import { readText } from '../../system/files.ts';
import { tryLease } from '../../system/leases.ts';
import { buildsDir, stateDir } from '../../system/paths.ts';
import { type Command, exitOf, startProcess } from '../../system/processes/start.ts';
import { failureOf, runStep, startLogged, type Workplace } from '../building/steps.ts';
import { untilAnswering } from './app-server.ts';
import { isolated } from './compose-model.ts';

const DOWN_TIMEOUT_MS = 60_000;

const projectNameOf = (slot: string) => `cwv-${basename(slot)}`;
const modelFileOf = (slot: string) => join(slot, 'compose.json');

export function composeCommand({ slot }: { slot: string }, ...args: string[]): Command {
  return ['docker', 'compose', '-p', projectNameOf(slot), '-f', modelFileOf(slot), ...args];
}

export async function buildImages(
  place: Workplace,
  settings: ComposeSettings,
  signal: AbortSignal,
): Promise<void> {
  const file = modelFileOf(place.slot);
  // It will hold the values of the project's env files.
  await writeFile(file, '', { mode: 0o600 });
  const files = settings.files.flatMap((name) => ['-f', name]);
  const print = ['config', '--format', 'json', '--output', file];
  await runStep('build', ['docker', 'compose', ...files, ...print], place, signal);
  const model = isolated(JSON.parse(await readText(file)), projectNameOf(place.slot), settings);
  await writeFile(file, JSON.stringify(model, null, 2));
  await runStep('build', composeCommand(place, 'build'), place, signal);
}

/** Returns the origin that answered. */
export async function startContainers(
  place: Workplace,
  settings: ComposeSettings,
  defer: Defer,
  context: RunContext,
): Promise<string> {
  // Containers are not our children. The lease is how a later run learns that we died.
  const name = projectNameOf(place.slot);
  const release = tryLease(join(stateDir('compose'), name));
  defer(() => release?.());
  defer(() => takeDown(name, context, place.env));

  for (const step of settings.setup) {
    const { service, command } = typeof step === 'string' ? { ...settings, command: step } : step;
    const run = composeCommand(place, 'run', '--rm', '-T', service, 'sh', '-c', command);
    await runStep('prepare', run, place, context.signal);
  }
  const seconds = String(Math.ceil(place.plan.serve.readyTimeoutMs / 1000));
  const up = composeCommand(place, 'up', '--detach', '--wait', '--wait-timeout', seconds);
  await runStep('server', up, place, context.signal).catch(async (error) => {
    if (!(error instanceof HarnessError)) throw error;
    // Compose says only that a container failed. Why is in that container's log.
    await runStep(
      'server',
      composeCommand(place, 'logs', '--no-color', '--tail', '15'),
      place,
      context.signal,
    );
    throw await failureOf('SERVER_EXITED', 'server', up, 'failed', place, error.nextStep);
  });
  const follow = composeCommand(place, 'logs', '--no-color', '--follow');
  const { stop } = startLogged('server', follow, place);
  defer(stop);
  return untilAnswering({ command: up, endOf: () => undefined, stop }, place, context);
}

/** Takes down the projects of runs that died without doing so. */
export async function reapComposeProjects(context: RunContext): Promise<void> {
  for (const name of readdirSync(stateDir('compose'))) {
    const release = tryLease(join(stateDir('compose'), name));
    if (release) await takeDown(name, context).finally(release);
  }
}

async function takeDown(name: string, context: RunContext, env = process.env): Promise<void> {
  // Always with our own file: with the user's in view, `down` would go for the volumes it names.
  const slot = join(buildsDir(), name.replace('cwv-', ''));
  const command = composeCommand({ slot }, 'down', '--volumes', '--remove-orphans');
  const down = startProcess(command, { env, stdio: 'ignore' });
  const exit = await exitOf(down, AbortSignal.timeout(DOWN_TIMEOUT_MS)).catch(() => null);
  await down.stop();
  if (exit?.code === 0) return;
  const message = `The Compose project ${name} could not be taken down. Look for it with \`docker compose ls --all\`.`;
  context.onProgress({ kind: 'note', message });
}
