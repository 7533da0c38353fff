// This file is also the program of the thread that `hashInBackground` starts.
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync, statSync } from 'node:fs';
import { parentPort, Worker, workerData } from 'node:worker_threads';
import { packagePath } from '../../system/paths.ts';

/** Null for a file that is not there. */
export function hashOfFile(path: string): string | null {
  if (!statSync(path, { throwIfNoEntry: false })?.isFile()) return null;
  return hashOf(readFileSync(path));
}

const hashOf = (content: string | Buffer) =>
  createHash('sha256').update(content).digest('hex').slice(0, 32);

/** Whether a JSON file of ours says what it did, though a commit hook has formatted it since. */
export function isOnlyReformatted(path: string, hash: string | undefined): boolean {
  const value = readJson(path);
  return [0, 2].some((indent) => hashOf(`${JSON.stringify(value, null, indent)}\n`) === hash);
}

/** Null for a file that is gone or damaged. */
export function readJson(path: string) {
  try {
    return JSON.parse(readFileSync(path, 'utf8'));
  } catch {
    return null;
  }
}

/** A thousand trials have 300 MB of raw files, and the ledger's history keeps this thread busy. */
export async function hashInBackground(paths: string[]): Promise<Map<string, string | null>> {
  const program = packagePath('dist', 'experiments', 'record', 'file-hashes.js');
  const [hashes] = await once(
    new Worker(program, { workerData: { filesToHash: paths }, execArgv: [] }),
    'message',
  );
  return hashes;
}

const asked: string[] | undefined = workerData?.filesToHash;
if (asked) parentPort?.postMessage(new Map(asked.map((path) => [path, hashOfFile(path)])));
