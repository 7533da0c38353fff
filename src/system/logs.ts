import { randomUUID } from 'node:crypto';
import { createReadStream, createWriteStream, statSync } from 'node:fs';
import { open, rename } from 'node:fs/promises';
import { text } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { stripVTControlCharacters } from 'node:util';

const BYTES_PER_LINE = 1000;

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

/** Rewrites a log that nothing is writing to any more, a line at a time. */
export async function maskLog(file: string, mask: (line: string) => string): Promise<void> {
  const draft = `${file}.${randomUUID()}.tmp`;
  async function* maskedLines() {
    for await (const line of (await open(file)).readLines()) yield `${mask(line)}\n`;
  }
  await pipeline(maskedLines, createWriteStream(draft, { mode: 0o600 }));
  await rename(draft, file);
}
