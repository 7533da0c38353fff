// The user's env files: the one the config names, and the git-ignored ones that both sides get.
import { statSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { basename, join, relative, resolve } from 'node:path';
import { parse } from 'dotenv';
import { usageError } from '../../system/errors.ts';
import { readText } from '../../system/files.ts';
import { isFile, isWithin } from '../../system/folders.ts';
import { gitList, type Repository } from '../../system/git.ts';
import { type Masker, maskerFor, secretsInEnv } from '../../system/secrets.ts';

export type Variables = Record<string, string>;

const ENV_FILE = /^\.env(\..+)?$|.\.env$|^\.dev\.vars$|^\.npmrc$/;
const MAX_FILE_BYTES = 16 * 2 ** 20;
/** A long run of letters and digits is likely a key, whatever it is called. */
const LOOKS_RANDOM = /^(?=.*\d)\w[\w+/=.-]{23,}$/;

function requireFile(file: string, setting: string): void {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (stats?.isFile() && stats.size <= MAX_FILE_BYTES) return;
  throw usageError(
    'BAD_LOCAL_FILE',
    `${file} ${stats?.isFile() ? 'is larger than 16 MiB' : 'is not a file'}.`,
    `Put the file right, or change "${setting}" in the config.`,
  );
}

export async function readEnvFile(file: string): Promise<Variables> {
  requireFile(file, 'serve.envFile');
  const text = await readText(file);
  if (!text.includes('\0')) return parse(text);
  throw usageError('BAD_LOCAL_FILE', `${file} is not UTF-8 text.`, 'Save it as UTF-8.');
}

/** What git leaves out of a snapshot but a build needs, in base64 by its path in the repository. */
export async function readLocalFiles(
  { root, prefix }: Repository,
  named: string[],
): Promise<Record<string, string>> {
  const listing = ['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory'];
  const found = (await gitList(root, listing))
    .filter((path) => ENV_FILE.test(basename(path)))
    .map((path) => join(root, path))
    .filter(isFile);
  const files: Record<string, string> = {};
  for (const file of [...found, ...named.map((path) => resolve(root, prefix, path))]) {
    if (!isWithin(root, file)) {
      const nextStep = 'Remove it from "build.ignoredFiles".';
      throw usageError('BAD_LOCAL_FILE', `${file} is outside the repository.`, nextStep);
    }
    requireFile(file, 'build.ignoredFiles');
    files[relative(root, file)] = await readFile(file, 'base64');
  }
  return files;
}

/** The values that look secret, by their name or their shape. */
export function secretsIn(variables: Variables, localFiles: Record<string, string> = {}): string[] {
  const fromFiles = Object.entries(localFiles)
    .filter(([path]) => ENV_FILE.test(basename(path)))
    // The keys of an .npmrc start with a registry's address, which no env file's do.
    .map(([, content]) =>
      parse(
        Buffer.from(content, 'base64')
          .toString()
          .replace(/^\/\/.*:_/gm, ''),
      ),
    );
  const secrets = [variables, ...fromFiles].flatMap((set) => [
    ...secretsInEnv(set),
    ...Object.values(set).filter((value) => LOOKS_RANDOM.test(value)),
  ]);
  return [...new Set(secrets)];
}

/** Masks what a side's commands may print: these secrets, and those that they inherit from us. */
export function logMasker(secrets: string[]): Masker {
  return maskerFor([...secrets, ...secretsInEnv(process.env)]);
}
