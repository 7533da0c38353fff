import { relative } from 'node:path';

/** From the working folder if it lies within that, and otherwise whole. */
export function shortPath(path: string): string {
  const within = relative('.', path);
  return within.startsWith('..') ? path : within;
}
