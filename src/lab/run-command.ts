// One run of a user's command, within its limits, leaving no process behind.
import type { Readable } from 'node:stream';
import { finished } from 'node:stream/promises';
import { median } from '../stats/summary.ts';
import type { RunContext } from '../system/context.ts';
import { type Exit, startProcess } from '../system/processes/start.ts';

export interface RunLimits {
  timeoutMs: number;
  maxOutputBytes: number;
}

export interface CommandRun {
  wallMs: number;
  exit: Exit;
  /** The limit for which we ended it. */
  exceeded?: 'time' | 'output';
  /** The end of each stream. */
  stdout: string;
  stderr: string;
}

interface RunOptions extends RunLimits {
  cwd: string;
  env?: NodeJS.ProcessEnv;
  /** An open file to read from. Without one, the command finds its input empty. */
  stdin?: number;
  /** Taken off the wall time. */
  shellOverheadMs?: number;
  signal: AbortSignal;
}

const KEPT_BYTES = 2 ** 20;
const STOP_GRACE_MS = 500;
/** A child that hid from us may hold the pipes open for ever. */
const DRAIN_MS = 1000;
const EMPTY_RUNS = 5;

export async function runCommand(command: string, options: RunOptions): Promise<CommandRun> {
  const { cwd, env, stdin = 'ignore', signal } = options;
  signal.throwIfAborted();
  const startedAt = performance.now();
  const { child, exited, stop } = startProcess(command, {
    cwd,
    env,
    stdio: [stdin, 'pipe', 'pipe'],
  });

  let exceeded: CommandRun['exceeded'];
  let giveUp = () => {};
  const ended = new Promise<unknown>((resolve) => {
    giveUp = () => resolve(null);
    exited.then(resolve);
  });
  const exceed = (limit: CommandRun['exceeded']) => {
    exceeded ??= limit;
    giveUp();
  };
  let outputBytes = 0;
  const [stdout, stderr] = [child.stdout, child.stderr].map((stream) =>
    keepTail(stream as Readable, (bytes) => {
      outputBytes += bytes;
      if (outputBytes > options.maxOutputBytes) exceed('output');
    }),
  ) as [Tail, Tail];
  const timer = setTimeout(exceed, options.timeoutMs, 'time');
  signal.addEventListener('abort', giveUp);

  await ended;
  const wallMs = Math.max(0, performance.now() - startedAt - (options.shellOverheadMs ?? 0));
  clearTimeout(timer);
  signal.removeEventListener('abort', giveUp);
  await stop(STOP_GRACE_MS);
  const output = { stdout: await stdout(), stderr: await stderr() };
  signal.throwIfAborted();
  return { wallMs, exit: await exited, exceeded, ...output };
}

/** What it costs to start any command. Left in, it would shrink every ratio of two times. */
export async function timeEmptyShell({ cwd, signal }: RunContext): Promise<number> {
  const options = { cwd, signal, timeoutMs: 10_000, maxOutputBytes: KEPT_BYTES };
  const times: number[] = [];
  while (times.length < EMPTY_RUNS) times.push((await runCommand('exit 0', options)).wallMs);
  return Number(median(times).toFixed(3));
}

type Tail = () => Promise<string>;

function keepTail(stream: Readable, onBytes: (count: number) => void): Tail {
  const chunks: Buffer[] = [];
  let kept = 0;
  stream.on('data', (chunk: Buffer) => {
    chunks.push(chunk);
    kept += chunk.length;
    while (kept - (chunks[0]?.length ?? 0) >= KEPT_BYTES) kept -= chunks.shift()?.length ?? 0;
    onBytes(chunk.length);
  });
  return async () => {
    const timer = setTimeout(() => stream.destroy(), DRAIN_MS);
    await finished(stream).catch(() => {});
    clearTimeout(timer);
    return Buffer.concat(chunks).toString();
  };
}
