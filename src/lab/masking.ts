import { join } from 'node:path';
import { parse as parseEnv } from 'dotenv';
import { type Masker, maskerFor, secretsInEnv } from '../system/secrets.ts';
import { readIfThere, variantNames } from './folder.ts';
import { filesOfVariant, SCRIPT } from './variant-files.ts';

/** Knows the secrets of our environment, and those that a lab sets in a script or a .env file. */
export async function maskerOfLab(lab: string): Promise<Masker> {
  const secrets = secretsInEnv(process.env);
  const envFiles = variantNames(lab).flatMap((name) =>
    filesOfVariant(join(lab, name))
      .filter(({ path, isFolder }) => !isFolder && (path === SCRIPT || /\.env(\.\w+)?$/.test(path)))
      .map(({ path }) => join(lab, name, path)),
  );
  for (const file of [join(lab, '.env'), ...envFiles]) {
    const values = secretsInEnv(parseEnv(await readIfThere(file)));
    secrets.push(...values.filter((value) => !value.startsWith('$')));
  }
  return maskerFor(secrets);
}
