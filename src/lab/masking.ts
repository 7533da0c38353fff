import { type Masker, maskerFor, secretsInEnv } from '../system/secrets.ts';

const ASSIGNMENT = /\b(\w+) ?= ?(?:"([^"]*)"|'([^']*)'|([^\s;"']+))/g;

/** Knows the secrets of our environment, and those that these scripts set: `API_KEY=... command`. */
export function maskerOfScripts(scripts: string[]): Masker {
  const assigned = scripts
    .flatMap((script) => [...script.matchAll(ASSIGNMENT)])
    .flatMap(([, name = '', ...value]) => secretsInEnv({ [name]: value.join('') }))
    .filter((value) => !value.startsWith('$'));
  return maskerFor([...secretsInEnv(process.env), ...assigned]);
}
