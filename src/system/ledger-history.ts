// What git remembers of a ledger.
import { createHash, randomUUID } from 'node:crypto';
import { git } from './git.ts';

const VERSIONS_AT_ONCE = 32;
const BLOCK = 4096;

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
  const divider = randomUUID();
  const found = new Set<string>();
  for (let from = 0; from < others.length; from += VERSIONS_AT_ONCE) {
    const ids = others.slice(from, from + VERSIONS_AT_ONCE).map(({ id }) => `${id}\n`);
    const versions = await git(cwd, ['cat-file', `--batch=${divider}`], { input: ids.join('') });
    for (const version of versions.split(`${divider}\n`)) {
      const lines = version.slice(sharedStart(version, text)).split('\n');
      for (const line of lines) if (!known.has(line)) found.add(line);
    }
  }
  return [...found];
}

/** Where the whole lines that two texts start with end, to within a block. */
function sharedStart(a: string, b: string): number {
  let end = 0;
  while (end < a.length && a.slice(end, end + BLOCK) === b.slice(end, end + BLOCK)) end += BLOCK;
  return end === 0 ? 0 : a.lastIndexOf('\n', end - 1) + 1;
}

async function versionsOf(cwd: string, file: string, revisions: string[]) {
  // Without --full-history, git skips a branch whose records a merge threw away.
  const list = ['rev-list', '--objects', '--full-history', ...revisions, '--', file];
  const ids = (await git(cwd, list))
    .split('\n')
    .filter((line) => line.endsWith(file))
    .map((line) => `${line.split(' ')[0]}\n`);
  const sizes = await git(cwd, ['cat-file', '--batch-check'], { input: ids.join('') });
  return [...sizes.matchAll(/^(\w+) blob (\d+)$/gm)].map(([, id = '', size]) => ({
    id,
    size: Number(size),
  }));
}
