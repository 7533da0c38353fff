import { finished } from 'node:stream/promises';
import { type Command, startProcess } from './start.ts';

const STDERR_KEPT = 16 * 1024;

interface CaptureOptions {
  cwd?: string;
  env?: NodeJS.ProcessEnv;
  input?: Buffer;
  signal: AbortSignal;
  timeoutSeconds?: number;
  maxMegabytes?: number;
}

export interface Captured {
  stdout: Buffer;
  stderr: string;
  /** Completes "The command …". Null when it succeeded. */
  failure: string | null;
}

/** Runs a command to its end, within limits of time and output. */
export async function capture(
  command: Command,
  { cwd, env, input, signal, timeoutSeconds = 30, maxMegabytes = 8 }: CaptureOptions,
): Promise<Captured> {
  signal.throwIfAborted();
  const { child, exited, stop } = startProcess(command, { cwd, env, stdio: 'pipe' });
  let failure: string | null = null;
  const giveUp = (reason: string) => {
    if (failure === null) void stop();
    failure ??= reason;
  };
  const onAbort = () => giveUp('was interrupted');
  signal.addEventListener('abort', onAbort);
  const timer = setTimeout(giveUp, timeoutSeconds * 1000, `took over ${timeoutSeconds} s`);
  const chunks: Buffer[] = [];
  let size = 0;
  let stderr = '';
  child.stdin?.on('error', () => {}).end(input);
  child.stdout?.on('data', (chunk: Buffer) => {
    size += chunk.length;
    if (size > maxMegabytes * 1e6) giveUp(`printed over ${maxMegabytes} MB`);
    else chunks.push(chunk);
  });
  child.stderr?.setEncoding('utf8').on('data', (text: string) => {
    stderr = (stderr + text).slice(-STDERR_KEPT);
  });
  const exit = await exited;
  // Stopping comes first: a child that was left behind would hold the pipes open.
  await stop();
  await Promise.allSettled([child.stdout, child.stderr].map((pipe) => pipe && finished(pipe)));
  clearTimeout(timer);
  signal.removeEventListener('abort', onAbort);
  signal.throwIfAborted();
  if (exit.error) failure ??= `could not start (${exit.error.message})`;
  if (exit.code !== 0) failure ??= `ended with ${exit.signal ?? `exit code ${exit.code}`}`;
  return { stdout: Buffer.concat(chunks), stderr: stderr.trim(), failure };
}
