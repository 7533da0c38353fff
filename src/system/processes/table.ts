// What the operating system can tell about processes that are not, or no longer, our children.
import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';

function readProc(pid: number, file: string): string {
  try {
    return readFileSync(`/proc/${pid}/${file}`, 'latin1');
  } catch {
    return ''; // It has ended, or is another user's.
  }
}

function outputOf(command: string, ...args: string[]): string {
  return spawnSync(command, args, { encoding: 'utf8', maxBuffer: 2 ** 28 }).stdout?.trim() ?? '';
}

/** The fields of /proc/PID/stat from the state on. The name before them may hold anything. */
function statOf(pid: number): string[] {
  const stat = readProc(pid, 'stat');
  return stat.slice(stat.lastIndexOf(')') + 2).split(' ');
}

/** The id of a process's group, or 0 if it has ended. */
export function groupOf(pid: number): number {
  const isLinux = process.platform === 'linux';
  return Number(isLinux ? statOf(pid)[2] : outputOf('ps', '-o', 'pgid=', '-p', String(pid))) || 0;
}

/** When a live process started, or null. Ids are reused; an id with its start time is not. */
export function startTimeOf(pid: number): string | null {
  if (process.platform === 'linux') {
    const [state, ...fields] = statOf(pid);
    return state === 'Z' ? null : (fields[18] ?? null);
  }
  const time =
    process.platform === 'win32'
      ? outputOf('powershell', '-NoProfile', '-Command', `(Get-Process -Id ${pid}).StartTime.Ticks`)
      : outputOf('ps', '-o', 'lstart=', '-p', String(pid));
  return time || null;
}

/** Live processes with `text` in their environment. Windows does not show environments. */
export function processesWithEnv(text: string): number[] {
  if (process.platform === 'win32') return [];
  if (process.platform === 'linux') {
    return readdirSync('/proc')
      .map(Number)
      .filter((pid) => pid > 0 && readProc(pid, 'environ').includes(text));
  }
  return outputOf('ps', '-axEww', '-o', 'pid=,command=')
    .split('\n')
    .filter((line) => line.includes(text))
    .map((line) => Number.parseInt(line, 10));
}

/** Signals a process, or with a negative id its group. Returns whether it was there. */
export function sendSignal(pid: number, signal: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(pid, signal);
  } catch {
    return false;
  }
}
