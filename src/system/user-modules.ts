import { readText } from './files.ts';
import { packagePath } from './paths.ts';

/** Loads a user's TypeScript or JavaScript afresh, with no build step, in any kind of project. */
export async function importUserModule(file: string): Promise<{ default?: unknown }> {
  const { createJiti } = await import('jiti');
  // The alias lets our own exports be imported where we run from npx and are not installed.
  const alias = { 'cwv-harness': packagePath('dist', 'index.js') };
  const jiti = createJiti(file, { alias, fsCache: false, moduleCache: false });
  return jiti.evalModule(await readText(file), {
    filename: file,
    async: true,
    forceTranspile: true,
  }) as object;
}
