import { mkdirSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

/** A file that ships in this package. */
export function packagePath(...segments: string[]): string {
  return join(fileURLToPath(new URL('../..', import.meta.url)), ...segments);
}

export function packageVersion(): string {
  return JSON.parse(readFileSync(packagePath('package.json'), 'utf8')).version;
}

/** The text of `NAME.bundle.ts`, which the build packs with its imports to run inside a page. */
export function readBundle(name: string): string {
  return readFileSync(packagePath('dist', 'bundles', `${name}.bundle.js`), 'utf8');
}

/** A folder, made if need be, for what outlives a run but belongs to no project. */
export function stateDir(...segments: string[]): string {
  const home = process.env.CWV_HARNESS_HOME || join(homedir(), '.cache', 'cwv-harness');
  const dir = join(home, ...segments);
  mkdirSync(dir, { recursive: true, mode: 0o700 });
  return dir;
}
