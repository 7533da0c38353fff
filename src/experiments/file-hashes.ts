// This file is also the program of the thread that `hashInBackground` starts.
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync, statSync } from 'node:fs';
import { parentPort, Worker, workerData } from 'node:worker_threads';
import { packagePath } from '../system/paths.ts';

/** Null for a file that is not there. */
export function hashOfFile(path: string): string | null {
  if (!statSync(path, { throwIfNoEntry: false })?.isFile()) return null;
  return createHash('sha256').update(readFileSync(path)).digest('hex').slice(0, 32);
}

/** A thousand trials have 300 MB of raw files, and the ledger's history keeps this thread busy. */
export async function hashInBackground(paths: string[]): Promise<Map<string, string | null>> {
  const program = packagePath('dist', 'experiments', 'file-hashes.js');
  const [hashes] = await once(
    new Worker(program, { workerData: { filesToHash: paths }, execArgv: [] }),
    'message',
  );
  return hashes;
}

const asked: string[] | undefined = workerData?.filesToHash;
if (asked) parentPort?.postMessage(new Map(asked.map((path) => [path, hashOfFile(path)])));
