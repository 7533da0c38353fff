import { existsSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import {
  getNodeValue,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from 'jsonc-parser';
import { messageOf, usageError } from '../system/errors.ts';
import { readText } from '../system/files.ts';
import { foldersUpToRepository } from '../system/folders.ts';
import { packagePath } from '../system/paths.ts';
import { importUserModule } from '../system/user-modules.ts';
import { describeMistakes } from './mistakes.ts';
import { type Config, configSchema, type UserConfig } from './schema.ts';

export interface Project {
  /** The folder of the config file, or the working folder when there is none. */
  root: string;
  configFile: string | null;
  config: Config;
}

const CONFIG_NAMES = ['json', 'ts', 'mts', 'js', 'mjs'].map((ending) => `cwv.config.${ending}`);
const MAX_CONFIG_BYTES = 2 ** 20;
const MAX_MISTAKES_SHOWN = 20;
const SEE_REFERENCE = `Every key is listed in ${packagePath('docs', 'config.md')}.`;

/**
 * `given` is a config file's path, or a config itself. Without it, the nearest config file is used,
 * from `cwd` up to the top of the repository.
 */
export async function loadProject(cwd: string, given?: string | UserConfig): Promise<Project> {
  if (typeof given === 'object') {
    return { root: cwd, configFile: null, config: checked(given, 'The config') };
  }
  const configFile = given === undefined ? nearestConfigFile(cwd) : resolve(cwd, given);
  if (!configFile) return { root: cwd, configFile: null, config: configSchema.parse({}) };
  const config = checked(await readConfig(configFile), configFile);
  return { root: dirname(configFile), configFile, config };
}

/** The folder that `loadProject` would give as the root, found without reading the config. */
export function projectRootOf(cwd: string, given?: string): string {
  const configFile = given === undefined ? nearestConfigFile(cwd) : resolve(cwd, given);
  return configFile ? dirname(configFile) : cwd;
}

export function configFilesIn(dir: string): string[] {
  return CONFIG_NAMES.map((name) => join(dir, name)).filter((file) => existsSync(file));
}

function nearestConfigFile(cwd: string): string | undefined {
  const files = foldersUpToRepository(cwd)
    .map(configFilesIn)
    .find((found) => found.length > 0);
  if (files && files.length > 1) {
    throw usageError('TWO_CONFIGS', `There is both ${files.join(' and ')}.`, 'Keep only one.');
  }
  return files?.[0];
}

function checked(value: unknown, source: string): Config {
  const { data, error } = configSchema.safeParse(value);
  if (data) return data;
  const issues = error.issues
    .slice(0, MAX_MISTAKES_SHOWN)
    .map((issue) =>
      issue.code === 'unrecognized_keys'
        ? { ...issue, keys: issue.keys.slice(0, MAX_MISTAKES_SHOWN) }
        : issue,
    );
  const lines = describeMistakes(issues).map((line) => `\n  ${line}`);
  throw usageError('BAD_CONFIG', `${source} is not valid:${lines.join('')}`, SEE_REFERENCE);
}

async function readConfig(file: string): Promise<unknown> {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats?.isFile()) {
    const nextStep = 'Check the path, or write a config with `cwv-harness init`.';
    throw usageError('CONFIG_NOT_FOUND', `There is no config file ${file}.`, nextStep);
  }
  try {
    if (stats.size > MAX_CONFIG_BYTES) throw new Error('it is larger than 1 MiB');
    return /\.m?[jt]s$/.test(file) ? await importConfig(file) : parseJson(await readText(file));
  } catch (error) {
    const nextStep = 'Fix the file, and save it as UTF-8.';
    throw usageError('BAD_CONFIG', `${file} cannot be read: ${messageOf(error)}`, nextStep);
  }
}

async function importConfig(file: string): Promise<unknown> {
  const module = await importUserModule(file);
  if (!Object.hasOwn(module, 'default')) throw new Error('it has no default export.');
  return module.default;
}

/** JSON as editors allow it in config files: with comments and trailing commas. */
function parseJson(text: string): unknown {
  const errors: ParseError[] = [];
  const tree = parseTree(text, errors, { allowTrailingComma: true });
  const lineAt = (offset: number) => `line ${text.slice(0, offset).split('\n').length}`;
  const [first] = errors;
  if (first || !tree) {
    const cause = first ? printParseErrorCode(first.error) : 'ValueExpected';
    const words = cause.replace(/\B[A-Z]/g, ' $&').toLowerCase();
    throw new Error(`${words} on ${lineAt(first?.offset ?? 0)}.`);
  }
  const repeated = repeatedKey(tree);
  if (repeated)
    throw new Error(`"${repeated.value}" is given again on ${lineAt(repeated.offset)}.`);
  return getNodeValue(tree);
}

/** The second of two equal keys would silently replace the first. */
function repeatedKey({ type, children = [] }: Node): Node | undefined {
  const seen = new Set<string>();
  for (const child of children) {
    const key = type === 'object' ? child.children?.[0] : undefined;
    const repeated = key && seen.has(key.value) ? key : repeatedKey(child);
    if (repeated) return repeated;
    seen.add(key?.value);
  }
}
