// Where a ledger and its receipts are, and how lines get to the disk.
import { mkdir, open, realpath, stat } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { readText } from '../files.ts';
import { repositoryOf } from '../git.ts';
import { stateDir } from '../paths.ts';
import { shortHash } from './lines.ts';

export interface LedgerPlace {
  /** The project's folder. */
  root: string;
  /** `trials` is `harness/trials.jsonl`. */
  name: string;
}

export const ledgerName = ({ name }: LedgerPlace): string => `harness/${name}.jsonl`;

export const ledgerPath = (place: LedgerPlace): string => resolve(place.root, ledgerName(place));

/**
 * Nothing inside a file can show that its last line is gone, so each line is copied to where
 * `git checkout` and `git clean` do not reach. The first path is the one to write.
 */
export async function receiptPaths(place: LedgerPlace): Promise<[string, ...string[]]> {
  // A new project in the place of a deleted one must not inherit its receipts.
  const { ino, birthtimeMs } = await stat(place.root);
  const folderKey = shortHash(`${await realpath(place.root)} ${ino} ${birthtimeMs}`);
  const outsideGit = join(stateDir(), 'receipts', `${folderKey}-${place.name}.jsonl`);
  const repository = await repositoryOf(place.root);
  if (!repository) return [outsideGit];
  const { gitDir, prefix } = repository;
  return [join(gitDir, 'cwv-harness', 'receipts', prefix, `${place.name}.jsonl`), outsideGit];
}

export async function readIfThere(path: string): Promise<string> {
  try {
    return await readText(path);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return '';
    throw error;
  }
}

/** Returns once the lines are on the disk. They never join a line that a crash left open. */
export async function appendLines(path: string, lines: string[]): Promise<void> {
  await mkdir(dirname(path), { recursive: true });
  const file = await open(path, 'a+');
  try {
    const { size } = await file.stat();
    const { buffer: last } = await file.read(Buffer.from('\n'), 0, 1, Math.max(0, size - 1));
    await file.appendFile(`${last.toString() === '\n' ? '' : '\n'}${lines.join('\n')}\n`);
    await file.sync();
    if (size === 0) await syncFolder(dirname(path));
  } finally {
    await file.close();
  }
}

/** A new file's name is stored in its folder. Windows cannot sync one, and needs no such step. */
async function syncFolder(path: string): Promise<void> {
  if (process.platform === 'win32') return;
  const folder = await open(path, 'r');
  await folder.sync().finally(() => folder.close());
}
