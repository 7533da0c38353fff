// What git remembers of a ledger.
import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import { promisify } from 'node:util';
import { cannotMeasure, messageOf } from './errors.ts';

const VERSIONS_AT_ONCE = 32;

async function gitBytes(cwd: string, args: string[], input = ''): Promise<Buffer> {
  const run = promisify(execFile)('git', args, { cwd, encoding: 'buffer', maxBuffer: Infinity });
  run.child.stdin?.on('error', () => {}).end(input);
  try {
    return (await run).stdout;
  } catch (error) {
    const message = `git could not read the ledger's history. ${messageOf(error).trim()}`;
    throw cannotMeasure('GIT_FAILED', message, 'Check the repository with "git fsck".');
  }
}

/** Null where there is no git, no repository or no such thing in it. */
export function askGit(cwd: string, args: string[]): Promise<string | null> {
  return gitBytes(cwd, args).then(String, () => null);
}

/**
 * The lines that `file` had in any commit of `revisions`, and that `current` lacks.
 * Unpacking every version takes seconds. Most are simply the start of the current text, and
 * hashing that start as git would proves it without unpacking anything.
 */
export async function linesOnlyInHistory(
  cwd: string,
  file: string,
  revisions: string[],
  current: string,
): Promise<string[]> {
  const text = current.replaceAll('\r\n', '\n');
  const bytes = Buffer.from(text);
  const others = (await versionsOf(cwd, file, revisions)).filter(({ id, size }) => {
    const hash = createHash(id.length === 40 ? 'sha1' : 'sha256').update(`blob ${size}\0`);
    return hash.update(bytes.subarray(0, size)).digest('hex') !== id;
  });
  const known = new Set(text.split('\n'));
  const found = new Set<string>();
  for (let from = 0; from < others.length; from += VERSIONS_AT_ONCE) {
    const ids = others.slice(from, from + VERSIONS_AT_ONCE).map(({ id }) => `${id}\n`);
    // With an empty format, git puts only line breaks between the versions.
    const versions = await gitBytes(cwd, ['cat-file', '--batch='], ids.join(''));
    for (const line of String(versions).split('\n')) if (!known.has(line)) found.add(line);
  }
  return [...found];
}

async function versionsOf(cwd: string, file: string, revisions: string[]) {
  // Without --full-history, git skips a branch whose records a merge threw away.
  const list = ['rev-list', '--objects', '--full-history', ...revisions, '--', file];
  const ids = String(await gitBytes(cwd, list))
    .split('\n')
    .filter((line) => line.endsWith(file))
    .map((line) => `${line.split(' ')[0]}\n`);
  const sizes = await gitBytes(cwd, ['cat-file', '--batch-check'], ids.join(''));
  return [...String(sizes).matchAll(/^(\w+) blob (\d+)$/gm)].map(([, id = '', size]) => ({
    id,
    size: Number(size),
  }));
}
