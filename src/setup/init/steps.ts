// What `init` writes. Each step may be run again without harm.
import { existsSync } from 'node:fs';
import { appendFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { configFilesIn } from '../../config/load.ts';
import type { UserConfig } from '../../config/schema.ts';
import { readText } from '../../system/files.ts';
import type { FileChange } from '../../verdict/setup.ts';

export interface InitPlan {
  /** The app's folder. */
  dir: string;
  config: UserConfig;
  /** Whether a file that exists may be replaced. */
  force: boolean;
}

const IGNORED = ['compare-results', 'audit-results'];

export async function writeUnlessThere(
  path: string,
  content: string,
  force: boolean,
): Promise<FileChange> {
  const exists = existsSync(path);
  if (exists && !force) return { path, action: 'kept' };
  await writeFile(path, content);
  return { path, action: exists ? 'replaced' : 'created' };
}

/** JSON by default: a .ts file would be type-checked by the app's own build, and need us installed. */
export function writeConfig({ dir, config, force }: InitPlan): Promise<FileChange> {
  const [path = join(dir, 'cwv.config.json')] = configFilesIn(dir);
  const $schema = './node_modules/cwv-harness/dist/schemas/config.schema.json';
  const content = path.endsWith('.json')
    ? JSON.stringify({ $schema, ...config }, null, 2)
    : `export default ${JSON.stringify(config, null, 2)};`;
  return writeUnlessThere(path, `${content}\n`, force);
}

export async function ignoreResults(dir: string): Promise<FileChange> {
  const path = join(dir, '.gitignore');
  const exists = existsSync(path);
  const text = exists ? await readText(path) : '';
  const listed = text.split('\n').map((line) => line.trim().replace(/^\/|\/$/g, ''));
  const missing = IGNORED.filter((name) => !listed.includes(name));
  if (missing.length === 0) return { path, action: 'kept' };
  const lineEnd = text.includes('\r\n') ? '\r\n' : '\n';
  const gap = text === '' || text.endsWith('\n') ? [] : [''];
  await appendFile(path, [...gap, ...missing.map((name) => `${name}/`), ''].join(lineEnd));
  return { path, action: exists ? 'updated' : 'created' };
}
