import { createHash } from 'node:crypto';
import { createReadStream, existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { usageError } from '../../system/errors.ts';

export const SCRIPT = join('artifact', 'run.sh');

/** The folder is copied for every run. */
const LIMITS = { files: 10_000, bytes: 1e9, depth: 30 };
/** What the lab itself writes into a variant's folder. */
const OURS = ['runs', 'verdict.md'];

export interface VariantFile {
  /** Relative to the variant's folder. */
  path: string;
  bytes: number;
  isFolder: boolean;
}

/** What a run gets a copy of, folders before their content. Links are followed. */
export function filesOfVariant(folder: string): VariantFile[] {
  const files: VariantFile[] = [];
  let bytes = 0;
  function walk(parent: string, depth: number): void {
    for (const name of readdirSync(join(folder, parent)).sort()) {
      const path = join(parent, name);
      if (OURS.includes(path) || !existsSync(join(folder, path))) continue;
      const stats = statSync(join(folder, path));
      const isFolder = stats.isDirectory();
      if (isFolder || stats.isFile()) files.push({ path, bytes: stats.size, isFolder });
      bytes += stats.size;
      if (files.length > LIMITS.files || bytes > LIMITS.bytes || depth > LIMITS.depth) {
        throw usageError(
          'VARIANT_TOO_LARGE',
          `${folder} is over 10,000 files, 1 GB or 30 levels, and is copied for every run.`,
          "Keep large inputs in the lab's folder, and read them from $LAB_DIR.",
        );
      }
      if (isFolder) walk(path, depth + 1);
    }
  }
  walk('', 0);
  return files;
}

/** Changes when anything that a run could depend on does. Rewording the README is no change. */
export async function fingerprintOf(folder: string): Promise<string> {
  const hash = createHash('sha256');
  for (const { path, bytes, isFolder } of filesOfVariant(folder)) {
    if (isFolder || path === 'README.md' || path.endsWith('.DS_Store')) continue;
    hash.update(`${path}\0${bytes}\0`);
    for await (const chunk of createReadStream(join(folder, path))) hash.update(chunk);
  }
  return hash.digest('hex');
}
