import { join } from 'node:path';
import { type Masker, maskerFor, secretsInEnv } from '../system/secrets.ts';
import { readIfThere, variantNames } from './filed/folder.ts';
import { filesOfVariant, SCRIPT } from './filed/variant-files.ts';

const ASSIGNMENT = /\b(\w+) ?= ?(?:"([^"]*)"|'([^']*)'|([^\s;"']+))/g;

/** Knows the secrets of our environment, and those that these scripts set: `API_KEY=... command`. */
export function maskerOfScripts(scripts: string[]): Masker {
  const assigned = scripts
    .flatMap((script) => [...script.matchAll(ASSIGNMENT)])
    .flatMap(([, name = '', ...value]) => secretsInEnv({ [name]: value.join('') }))
    .filter((value) => !value.startsWith('$'));
  return maskerFor([...secretsInEnv(process.env), ...assigned]);
}

/** As above, for each variant's script and the lab's .env files. */
export async function maskerOfLab(lab: string): Promise<Masker> {
  const files = variantNames(lab).flatMap((name) =>
    filesOfVariant(join(lab, name))
      .filter(({ path, isFolder }) => !isFolder && (path === SCRIPT || /\.env(\.\w+)?$/.test(path)))
      .map(({ path }) => join(lab, name, path)),
  );
  return maskerOfScripts(await Promise.all([join(lab, '.env'), ...files].map(readIfThere)));
}
