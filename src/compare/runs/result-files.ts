import { readdir } from 'node:fs/promises';
import { join, relative } from 'node:path';

/** Paths within a run's folder. Links are left out, since they could lead anywhere; so are dotfiles. */
export async function filesOfRun(dir: string): Promise<string[]> {
  const entries = await readdir(dir, { recursive: true, withFileTypes: true });
  return entries
    .filter((entry) => entry.isFile() && !entry.name.startsWith('.'))
    .map(({ parentPath, name }) => relative(dir, join(parentPath, name)));
}
