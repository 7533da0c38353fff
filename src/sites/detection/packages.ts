// What a folder's package.json and lockfile say.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { type Agent, detect, LOCKS, resolveCommand } from 'package-manager-detector';
import { messageOf, usageError } from '../../system/errors.ts';
import { readText } from '../../system/files.ts';
import { foldersUpToRepository } from '../../system/folders.ts';

export interface Manifest {
  name?: string;
  scripts?: Record<string, string>;
  dependencies?: Record<string, string>;
  devDependencies?: Record<string, string>;
  workspaces?: unknown;
}

export interface PackageManager {
  agent: Agent;
  name: string;
  /** The folder of the lockfile, which in a workspace is above the app. Null with no lockfile. */
  lockDir: string | null;
}

export async function readManifest(dir: string): Promise<Manifest | null> {
  const file = join(dir, 'package.json');
  if (!existsSync(file)) return null;
  try {
    return JSON.parse(await readText(file));
  } catch (error) {
    throw usageError(
      'BAD_PACKAGE_JSON',
      `${file} cannot be read: ${messageOf(error)}`,
      'Fix the file.',
    );
  }
}

export function dependenciesOf(manifest: Manifest | null): string[] {
  return Object.keys({ ...manifest?.dependencies, ...manifest?.devDependencies });
}

export async function packageManagerOf(dir: string): Promise<PackageManager> {
  const folders = foldersUpToRepository(dir);
  const hasLock = (folder: string) =>
    Object.keys(LOCKS).some(
      (file) => /lock|shrinkwrap/.test(file) && existsSync(join(folder, file)),
    );
  const lockDir = folders.find(hasLock) ?? null;
  const found = await detect({ cwd: lockDir ?? dir, stopDir: folders.at(-1) });
  return { agent: found?.agent ?? 'npm', name: found?.name ?? 'npm', lockDir };
}

/** A command line in the package manager's own words, such as `pnpm add -D cwv-harness`. */
export function commandIn(
  { agent }: PackageManager,
  action: 'run' | 'install' | 'frozen' | 'add' | 'execute-local',
  ...args: string[]
): string {
  const resolved = resolveCommand(agent, action, args);
  return resolved ? [resolved.command, ...resolved.args].join(' ') : args.join(' ');
}
