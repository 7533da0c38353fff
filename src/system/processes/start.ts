import { type ChildProcess, type SpawnOptions, spawn } from 'node:child_process';
import { newProcessTree } from './trees.ts';

/** A line for the user's shell, or a program and its arguments with no shell. */
export type Command = string | readonly [string, ...string[]];

export interface Exit {
  /** Null when a signal ended the process, or it never started. */
  code: number | null;
  signal: NodeJS.Signals | null;
  /** Why it could not start. */
  error?: Error;
}

export interface RunningProcess {
  child: ChildProcess;
  /** Never rejects. Children may outlive the process: call `stop` in any case. */
  exited: Promise<Exit>;
  /** Ends the process and all that it started. */
  stop(graceMs?: number): Promise<void>;
}

export function startProcess(
  command: Command,
  options: Pick<SpawnOptions, 'cwd' | 'env' | 'stdio'> = {},
): RunningProcess {
  const tree = newProcessTree();
  const shell = typeof command === 'string';
  const [program, ...args] = shell ? ([command] as const) : command;
  const child = spawn(program, args, {
    stdio: ['ignore', 'pipe', 'pipe'],
    ...options,
    env: { ...(options.env ?? process.env), ...tree.env },
    shell,
    detached: process.platform !== 'win32',
    windowsHide: true,
  });
  const exited = new Promise<Exit>((resolve) => {
    child.once('exit', (code, signal) => resolve({ code, signal }));
    child.once('error', (error) => resolve({ code: null, signal: null, error }));
  });
  if (child.pid) tree.ledBy(child.pid);
  return {
    child,
    exited,
    async stop(graceMs) {
      await tree.stop(graceMs);
      await exited;
    },
  };
}

/** Waits for a process, but throws as soon as `signal` aborts. */
export function exitOf({ exited }: RunningProcess, signal: AbortSignal): Promise<Exit> {
  return new Promise((resolve, reject) => {
    const onAbort = () => reject(signal.reason);
    signal.throwIfAborted();
    signal.addEventListener('abort', onAbort, { once: true });
    exited.then(resolve).finally(() => signal.removeEventListener('abort', onAbort));
  });
}

export function describeExit({ code, signal, error }: Exit): string {
  if (error) return `could not start (${error.message})`;
  return signal ? `was ended by ${signal}` : `exited with code ${code}`;
}
