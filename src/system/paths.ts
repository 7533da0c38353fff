import { chmodSync, mkdirSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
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
  const dir = resolve(home, ...segments);
  mkdirSync(dir, { recursive: true, mode: 0o700 });
  return dir;
}

const VISIBLE_CACHES: Partial<Record<NodeJS.Platform, string>> = {
  darwin: 'Library/Caches',
  win32: 'AppData/Local',
};

/**
 * Where copies of repositories are built. Not under ~/.cache: Express 5 sends no file whose path
 * has a folder that starts with a dot. Nor in /var/tmp: Node looks for modules in every folder
 * above an app, and anybody may write to that one.
 */
export function buildsDir(): string {
  if (process.env.CWV_HARNESS_HOME) return stateDir('builds');
  const dir = join(homedir(), VISIBLE_CACHES[process.platform] ?? '', 'cwv-harness-builds');
  mkdirSync(dir, { recursive: true, mode: 0o700 });
  // Copies hold env files, and the folder may have been made by something else.
  chmodSync(dir, 0o700);
  return dir;
}
