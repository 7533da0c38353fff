// Log files of commands. What a command prints passes through us, so no secret reaches the disk.
import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import {
  closeSync,
  constants,
  createReadStream,
  createWriteStream,
  openSync,
  rmSync,
  statSync,
} from 'node:fs';
import { Socket } from 'node:net';
import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { finished } from 'node:stream/promises';
import { stripVTControlCharacters } from 'node:util';
import { type Command, type RunningProcess, startProcess } from './processes/start.ts';
import type { Masker } from './secrets.ts';
import { within } from './timeouts.ts';

const BYTES_PER_LINE = 1000;
/** A daemon that got away from us would keep the output open for ever. */
const DRAIN_MS = 2000;

interface LogOptions {
  file: string;
  mask: Masker;
  cwd: string;
  env: NodeJS.ProcessEnv;
}

/** Appends a command's output to `file`, masked a line at a time. After `stop`, it is all there. */
export function startWithLog(
  command: Command,
  { file, mask, ...where }: LogOptions,
): RunningProcess {
  const log = createWriteStream(file, { fd: openSync(file, 'a', 0o600) });
  // A full disk must not end the command whose log it is.
  const written = finished(log).catch(() => {});
  const pipe = process.platform === 'linux' ? openPipe(`${file}.${randomUUID()}`) : null;
  const output = pipe?.writeEnd ?? 'pipe';
  const running = startProcess(command, { ...where, stdio: ['ignore', output, output] });
  if (pipe) closeSync(pipe.writeEnd);

  const { stdout, stderr } = running.child;
  const inputs = [pipe?.readEnd, stdout, stderr].filter(Boolean) as Readable[];
  for (const input of inputs) {
    createInterface({ input, crlfDelay: Infinity }).on('line', (line) =>
      log.write(`${mask(line)}\n`),
    );
  }
  const drained = Promise.allSettled(inputs.map((input) => finished(input)));
  return {
    ...running,
    async stop(graceMs) {
      await running.stop(graceMs);
      await within(DRAIN_MS, drained);
      for (const input of inputs) input.destroy();
      log.end();
      await written;
    },
  };
}

/** Node's own pipes are sockets, which Linux does not let a script open as /dev/stderr. */
function openPipe(path: string): { readEnd: Readable; writeEnd: number } {
  execFileSync('mkfifo', ['-m', '600', path]);
  const fd = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
  const writeEnd = openSync(path, 'w');
  rmSync(path);
  return { readEnd: new Socket({ fd, writable: false }), writeEnd };
}

/** The end of a log, however long it is. Empty if there is none. */
export async function lastLines(file: string, count: number): Promise<string[]> {
  const size = statSync(file, { throwIfNoEntry: false })?.size ?? 0;
  if (size === 0 || count === 0) return [];
  const start = Math.max(0, size - count * BYTES_PER_LINE);
  return stripVTControlCharacters(await text(createReadStream(file, { start })))
    .split(/[\r\n]+/)
    .filter((line) => line.trim())
    .slice(-count);
}
