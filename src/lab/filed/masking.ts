import { join } from 'node:path';
import type { Masker } from '../../system/secrets.ts';
import { maskerOfScripts } from '../masking.ts';
import { readIfThere, variantNames } from './folder.ts';
import { filesOfVariant, SCRIPT } from './variant-files.ts';

/** Knows the secrets of our environment, each variant's script and the lab's .env files. */
export async function maskerOfLab(lab: string): Promise<Masker> {
  const files = variantNames(lab).flatMap((name) =>
    filesOfVariant(join(lab, name))
      .filter(({ path, isFolder }) => !isFolder && (path === SCRIPT || /\.env(\.\w+)?$/.test(path)))
      .map(({ path }) => join(lab, name, path)),
  );
  return maskerOfScripts(await Promise.all([join(lab, '.env'), ...files].map(readIfThere)));
}
