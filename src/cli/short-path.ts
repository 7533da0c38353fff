import { existsSync } from 'node:fs';
import { join, relative } from 'node:path';
import { isWithin } from '../system/folders.ts';

/** From the working folder if it lies within that, and otherwise whole. */
export function shortPath(path: string): string {
  return isWithin('.', path) ? relative('.', path) : path;
}

/** A line for each report that is in `dir`. */
export function reportLines(dir: string): string {
  return ['report.html', 'report.json']
    .map((name) => join(dir, name))
    .filter((path) => existsSync(path))
    .map((path) => `Report: ${shortPath(path)}`)
    .join('\n');
}
