// Lighthouse keeps timing marks in its process, so each load gets a process of its own.
import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { withCleanup } from '../../system/cleanup.ts';
import { cannotMeasure, type HarnessError } from '../../system/errors.ts';
import { packagePath } from '../../system/paths.ts';
import { startProcess } from '../../system/processes/start.ts';
import { TIMED_OUT, within } from '../../system/timeouts.ts';
import { requireBrowser } from '../find.ts';
import type { Job, JobResult, LighthouseRequest, LighthouseResult } from './request.ts';

const LOAD_TIMEOUT_MS = 30_000;
/** For starting a browser, and for reading a large trace on a slow machine. */
const ANALYSIS_ALLOWANCE_MS = 90_000;

/**
 * One Lighthouse load in a fresh browser. A page that Lighthouse cannot load rejects with
 * Lighthouse's own code, such as `NO_FCP`. Neither the result nor an error has been masked.
 */
export async function runLighthouse({
  signal,
  ...request
}: LighthouseRequest & { signal?: AbortSignal }): Promise<LighthouseResult> {
  signal?.throwIfAborted();
  const result = await inChildProcess(
    {
      ...request,
      site: request.site ?? { url: request.url },
      trustedKeys: request.trustedKeys ?? [],
      timeoutMs: request.timeoutMs ?? LOAD_TIMEOUT_MS,
      executablePath: requireBrowser(),
    },
    signal,
  );
  if ('error' in result) throw failed(result.error);
  const { runtimeError } = result.lhr;
  if (!runtimeError) return result.lhr;
  throw cannotMeasure(
    runtimeError.code,
    runtimeError.message,
    'Check that the page loads and shows content in a browser.',
  );
}

function inChildProcess(job: Job, signal?: AbortSignal): Promise<JobResult> {
  return withCleanup(async (defer) => {
    // The browser's profile and all else that the child writes go here, however it ends.
    const scratch = await mkdtemp(join(tmpdir(), 'cwv-'));
    defer(() => rm(scratch, { recursive: true, force: true, maxRetries: 5 }));
    const { child, exited, stop } = startProcess(
      [process.execPath, packagePath('dist', 'browser', 'lighthouse', 'child.js')],
      {
        env: { ...process.env, TMPDIR: scratch, TEMP: scratch, TMP: scratch },
        stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
      },
    );
    defer(() => stop(0));
    const log = child.stderr ? text(child.stderr) : '';
    child.send(job);
    const answered = once(child, 'message').then(([result]): JobResult => result);
    const crashed = exited.then(async ({ code, signal }) => ({
      error: (await log).match(/^.*Error.*$/m)?.[0] ?? `Its process ended with ${signal ?? code}.`,
    }));
    const limitMs = 2 * job.timeoutMs + ANALYSIS_ALLOWANCE_MS;
    const result = await within(limitMs, Promise.race([answered, crashed]), signal);
    return result === TIMED_OUT ? { error: `It had not ended after ${limitMs / 1000} s.` } : result;
  });
}

function failed(cause: string): HarnessError {
  return cannotMeasure(
    'LIGHTHOUSE_FAILED',
    `Lighthouse failed: ${cause.split('\n')[0]}`,
    'Run it again. If it fails again, check that `cwv-harness measure` can load the page.',
  );
}
