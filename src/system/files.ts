import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { mkdtemp, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { stateDir } from './paths.ts';

/** Reads UTF-8 text, without its byte-order mark. */
export async function readText(path: string): Promise<string> {
  return new TextDecoder().decode(await readFile(path));
}

/** Readers see the old file or the new one, never half of either. */
export async function writeAtomically(path: string, content: string | Uint8Array): Promise<void> {
  const draft = `${path}.${randomUUID()}.tmp`;
  await writeFile(draft, content);
  await rename(draft, path);
}

export function writeJson(path: string, value: unknown): Promise<void> {
  return writeAtomically(path, `${JSON.stringify(value, null, 2)}\n`);
}

/** A note that we left for ourselves. Null if it is missing, damaged or of another version. */
export function readOwnJson<T>(path: string, version: number): T | null {
  try {
    const value = JSON.parse(readFileSync(path, 'utf8'));
    return value.version === version ? value : null;
  } catch {
    return null;
  }
}

/** Runs `work` with an empty private folder, which then goes. */
export async function withScratchFolder<T>(work: (dir: string) => Promise<T>): Promise<T> {
  const dir = await mkdtemp(join(stateDir('scratch'), 'work-'));
  return work(dir).finally(() => rm(dir, { recursive: true, force: true }));
}
