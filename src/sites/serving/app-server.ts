// Starts the user's own server, and waits until it answers.
import { randomUUID } from 'node:crypto';
import { get } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { pagePath } from '../../config/pages.ts';
import type { Defer } from '../../system/cleanup.ts';
import type { RunContext } from '../../system/context.ts';
import { type Command, describeExit, type Exit } from '../../system/processes/start.ts';
import { processesWithEnv } from '../../system/processes/table.ts';
import { adviceOn, failureOf, logFileOf, startLogged, type Workplace } from '../building/steps.ts';

const POLL_MS = 25;
const SAY_SO_AFTER_MS = 10_000;
/** A proxy or a framework that is still starting answers with these. */
const NOT_READY_STATUSES = [502, 503, 504];

/** Returns the origin that answered. */
export async function startAppServer(
  command: Command,
  place: Workplace,
  defer: Defer,
  context: RunContext,
): Promise<string> {
  const mark = randomUUID();
  const server = startLogged('server', command, {
    ...place,
    env: { ...place.env, CWV_HARNESS_SERVER: mark },
  });
  defer(server.stop);
  let exit: Exit | undefined;
  server.exited.then((ended) => {
    exit = ended;
  });
  // A command that succeeds may have left its server in the background.
  const livesOn = () => process.platform === 'win32' || processesWithEnv(mark).length > 0;
  const endOf = () => (exit && (exit.code !== 0 || !livesOn()) ? exit : undefined);
  return untilAnswering({ command, endOf, stop: server.stop }, place, context);
}

interface StartingServer {
  command: Command;
  /** Whether the server has ended, so that there is no point in waiting. */
  endOf(): Exit | undefined;
  /** Completes its log. */
  stop(): Promise<void>;
}

export async function untilAnswering(
  { command, endOf, stop }: StartingServer,
  place: Workplace,
  context: RunContext,
): Promise<string> {
  const { role, serve } = place.plan;
  const port = place.env.PORT;
  const path = pagePath(serve.readyPath);
  const signal = AbortSignal.any([context.signal, AbortSignal.timeout(serve.readyTimeoutMs)]);
  const message = `Waiting for the ${role} to answer on port ${port}. Its log is ${logFileOf(place.slot, 'server')}.`;
  const reminder = setTimeout(() => context.onProgress({ kind: 'note', message }), SAY_SO_AFTER_MS);
  const fail = async (code: string, cause: string, nextStep: string) => {
    await stop();
    return failureOf(code, 'server', command, cause, place, nextStep);
  };
  let lastStatus: number | null = null;
  try {
    while (!signal.aborted) {
      const exit = endOf();
      for (const origin of [`http://127.0.0.1:${port}`, `http://[::1]:${port}`]) {
        const status = await statusOf(origin + path, signal);
        if (status && !NOT_READY_STATUSES.includes(status)) return origin;
        lastStatus = status ?? lastStatus;
      }
      if (exit) {
        const cause = `${describeExit(exit)} before it answered`;
        throw await fail('SERVER_EXITED', cause, adviceOn(exit, place));
      }
      await sleep(POLL_MS);
    }
  } finally {
    clearTimeout(reminder);
  }
  context.signal.throwIfAborted();
  const outcome = lastStatus ? `still answered ${lastStatus}` : 'had not answered';
  throw await fail(
    'SERVER_NOT_READY',
    `${outcome} on port ${port} after ${serve.readyTimeoutMs / 1000} s`,
    'It must listen on {port}, which is also in $PORT. If it is only slow, raise "serve.readyTimeoutMs".',
  );
}

/** Null when nothing answers. */
function statusOf(url: string, signal: AbortSignal): Promise<number | null> {
  return new Promise((resolve) => {
    get(url, { signal, agent: false, headers: { accept: 'text/html,*/*' } }, (response) => {
      resolve(response.statusCode ?? null);
      // Hanging up in mid-page would put an error in the server's log.
      response.on('error', () => {}).resume();
    }).on('error', () => resolve(null));
  });
}
