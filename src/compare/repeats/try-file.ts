// The tries on one pair of versions. They are kept outside the project, where cleaning it or
// deleting its results does not reset the count.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { cannotMeasure } from '../../system/errors.ts';
import { readText, writeJson } from '../../system/files.ts';
import { withLock } from '../../system/locks.ts';
import { stateDir } from '../../system/paths.ts';
import { type Try, trySchema } from '../../verdict/tries.ts';

const fileSchema = z.object({ version: z.literal(1), tries: z.array(trySchema) });

/** Returns the tries as they were before the change. */
export function changeTries(pair: string, change: (tries: Try[]) => Try[]): Promise<Try[]> {
  const file = join(stateDir('tries'), `${pair}.json`);
  return withLock(file, async () => {
    const before = existsSync(file) ? await read(file) : [];
    await writeJson(file, { version: 1, tries: change(before) });
    return before;
  });
}

async function read(file: string): Promise<Try[]> {
  try {
    return fileSchema.parse(JSON.parse(await readText(file))).tries;
  } catch {
    throw cannotMeasure(
      'UNKNOWN_FORMAT_VERSION',
      `${file}, which counts the tries on these two versions, is damaged or of a later format.`,
      'Update cwv-harness, or ask the user whether that count may be deleted.',
    );
  }
}
