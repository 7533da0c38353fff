import { createReadStream, statSync } from 'node:fs';
import { text } from 'node:stream/consumers';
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
