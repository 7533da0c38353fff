// What git remembers of a ledger. A thousand versions of a growing file come to most of a gigabyte,
// so the work here is in not reading them.
import { createHash } from 'node:crypto';
import { cannotMeasure } from '../errors.ts';
import { envForGit, git } from '../git.ts';
import { startProcess } from '../processes/start.ts';

const BLOCK = 4096;
const LINE_BREAK = 10;

interface Version {
  id: string;
  size: number;
}

/** The lines that `file` had in any commit of `revisions`, and that `current` lacks. */
export async function linesOnlyInHistory(
  cwd: string,
  file: string,
  revisions: string[],
  current: string,
): Promise<string[]> {
  const text = current.replaceAll('\r\n', '\n');
  const bytes = Buffer.from(text);
  const others = (await versionsOf(cwd, file, revisions)).filter((each) => !isStartOf(bytes, each));
  const known = new Set(text.split('\n'));
  const found = new Set<string>();
  for await (const content of contentsOf(cwd, others)) {
    const lines = content.toString('utf8', sharedStart(content, bytes)).split('\n');
    for (const line of lines) if (!known.has(line)) found.add(line);
  }
  return [...found];
}

async function versionsOf(cwd: string, file: string, revisions: string[]): Promise<Version[]> {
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

/** True of most versions. Hashing the start as git would proves it with nothing unpacked. */
function isStartOf(bytes: Buffer, { id, size }: Version): boolean {
  if (bytes[size - 1] !== LINE_BREAK) return false;
  const hash = createHash(id.length === 40 ? 'sha1' : 'sha256').update(`blob ${size}\0`);
  return hash.update(bytes.subarray(0, size)).digest('hex') === id;
}

/** One process for all of them: it builds each version from the last, which it still holds. */
async function* contentsOf(cwd: string, versions: Version[]): AsyncGenerator<Buffer> {
  if (versions.length === 0) return;
  const { child, stop } = startProcess(['git', 'cat-file', '--batch='], {
    cwd,
    env: envForGit(),
    stdio: ['pipe', 'pipe', 'ignore'],
  });
  child.stdin?.on('error', () => {}).end(versions.map(({ id }) => `${id}\n`).join(''));
  // With an empty format, git puts only a line break on each side of a version.
  const lengths = versions.map(({ size }) => size + 2);
  let chunks: Buffer[] = [];
  let held = 0;
  try {
    for await (const chunk of child.stdout ?? []) {
      chunks.push(chunk);
      held += chunk.length;
      while (held >= (lengths[0] ?? Infinity)) {
        const length = lengths.shift() ?? 0;
        const all = Buffer.concat(chunks);
        yield all.subarray(1, length - 1);
        chunks = [all.subarray(length)];
        held -= length;
      }
    }
  } finally {
    await stop();
  }
  if (lengths.length > 0) {
    const message = `git could not read ${lengths.length} earlier versions of a ledger in ${cwd}.`;
    throw cannotMeasure('GIT_FAILED', message, 'Check the repository with "git fsck".');
  }
}

/** Where the whole lines that both start with end, to within a block. */
function sharedStart(a: Buffer, b: Buffer): number {
  let end = 0;
  while (end < a.length && a.subarray(end, end + BLOCK).equals(b.subarray(end, end + BLOCK))) {
    end += BLOCK;
  }
  return end === 0 ? 0 : a.lastIndexOf(LINE_BREAK, end - 1) + 1;
}
