// `cwv-accepted.json`: the intended changes, committed with the change itself.
import { existsSync } from 'node:fs';
import { rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import { messageOf, usageError } from '../../system/errors.ts';
import { readText, writeJson } from '../../system/files.ts';
import { resolveCommit, tryGit } from '../../system/git.ts';
import { type Acceptance, acceptanceSchema } from '../../verdict/checks/acceptance.ts';
import type { RunSettings } from '../../verdict/run-settings.ts';
import { RUN_FILES } from '../runs/run-folder.ts';

export const ACCEPTED_FILE = 'cwv-accepted.json';
const MAX_BYTES = 20_000_000;

const fileSchema = z.object({
  version: z.literal(1, 'This release of cwv-harness reads version 1'),
  accepted: z.array(acceptanceSchema),
});

function parse(text: string): Acceptance[] {
  if (/^<{7} /m.test(text)) throw new Error('It has a merge conflict.');
  const { data, error } = fileSchema.safeParse(JSON.parse(text));
  if (!data) throw new Error(z.prettifyError(error).split('\n').slice(0, 6).join('\n'));
  return data.accepted;
}

export async function readAccepted(root: string): Promise<Acceptance[]> {
  const file = join(root, ACCEPTED_FILE);
  if (!existsSync(file)) return [];
  try {
    if ((await stat(file)).size > MAX_BYTES) throw new Error('It is over the limit of 20 MB.');
    return parse(await readText(file));
  } catch (error) {
    const nextStep =
      "Mend it, keeping this branch's entries; or delete it, compare, and accept again.";
    throw usageError('BAD_ACCEPTED_FILE', `${file} cannot be read. ${messageOf(error)}`, nextStep);
  }
}

export function writeAccepted(root: string, accepted: Acceptance[]): Promise<void> {
  const file = join(root, ACCEPTED_FILE);
  return accepted.length > 0
    ? writeJson(file, { version: 1, accepted })
    : rm(file, { force: true });
}

/** An entry that the baseline's commit holds has been merged with its change, and has lapsed. */
export async function acceptancesInForce(root: string, runDir: string) {
  const accepted = await readAccepted(root);
  if (accepted.length === 0) return { accepted, isBaselineKnown: false };
  const { meta }: RunSettings = JSON.parse(await readText(join(runDir, RUN_FILES.settings)));
  const { commit } = meta.revisions.baseline;
  if (!commit || !(await resolveCommit(root, commit))) return { accepted, isBaselineKnown: false };

  const merged = (await tryGit(root, ['show', `${commit}:./${ACCEPTED_FILE}`])) ?? '';
  const isMerged = ({ acceptedAt }: Acceptance) => merged.includes(JSON.stringify(acceptedAt));
  return { accepted: accepted.filter((each) => !isMerged(each)), isBaselineKnown: true };
}
