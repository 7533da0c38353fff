// Parsers for flag values. Whether a value is in range is for the workflow to say.
import { InvalidArgumentError } from 'commander';
import parseDuration from 'parse-duration';

/** `a, b` or the flag given twice. */
export function commaList(text: string, earlier: string[] = []): string[] {
  const items = text.split(',').map((item) => item.trim());
  return [...earlier, ...items.filter(Boolean)];
}

export function wholeNumber(text: string): number {
  if (!/^\d+$/.test(text.trim())) throw new InvalidArgumentError('Give a whole number.');
  return Number(text);
}

/** Milliseconds from `90s`, `10m` or `1h30m`. A bare number is seconds. */
export function duration(text: string): number {
  const milliseconds = parseDuration(/^[\d.\s]+$/.test(text) ? `${text}s` : text);
  if (milliseconds === null || milliseconds <= 0) {
    throw new InvalidArgumentError('Give a time such as 90s, 10m or 1h.');
  }
  return milliseconds;
}

export function shard(text: string): { index: number; count: number } {
  const [, index, count] = /^(\d+)\/(\d+)$/.exec(text.trim()) ?? [];
  if (!index) throw new InvalidArgumentError('Give a share and a count, such as 2/8.');
  return { index: Number(index), count: Number(count) };
}
