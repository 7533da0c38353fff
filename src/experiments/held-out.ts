// Which pages may be explored, and which are kept for the verdict.
import { z } from 'zod';
import type { Project } from '../config/load.ts';
import { usageError } from '../system/errors.ts';
import { type Ledger, type LedgerRecord, readLedger } from '../system/ledger/ledger.ts';
import { pageFinder, pageKey } from './page-identity.ts';

const splitSchema = z.object({ measured: z.array(z.string()), heldOut: z.array(z.string()) });

export type Split = z.infer<typeof splitSchema>;

type Place = Pick<Project, 'root'>;

/** Each record gives a side to pages that had none. */
export const pagesLedger = ({ root }: Place): Ledger<Split> => ({
  root,
  name: 'pages',
  schema: splitSchema,
});

/** A page stays on the side it was first given. `moved` has those that a later record disputes. */
export function splitOf(records: readonly LedgerRecord<Split>[]): Split & { moved: string[] } {
  const split = { measured: [] as string[], heldOut: [] as string[], moved: [] as string[] };
  const sides = new Map<string, keyof Split>();
  for (const { data } of records) {
    for (const side of ['measured', 'heldOut'] as const) {
      for (const page of data[side]) {
        const first = sides.get(pageKey(page));
        if (first === side) continue;
        split[first ? 'moved' : side].push(page);
        sides.set(pageKey(page), first ?? side);
      }
    }
  }
  return split;
}

export async function readSplit(project: Place): Promise<Split> {
  const { measured, heldOut } = splitOf(await readLedger(pagesLedger(project)));
  return { measured, heldOut };
}

/** Returns a test that takes a path or a whole address. With no split, nothing is held out. */
export async function isHeldOut(project: Place): Promise<(path: string) => boolean> {
  const { measured, heldOut } = await readSplit(project);
  if (heldOut.length === 0) return () => false;
  const find = pageFinder([...heldOut, ...measured]);
  return (path) => heldOut.includes(find(path) ?? '');
}

/** For commands that explore. Throws `HELD_OUT_PAGE` if one of `paths` is held out. */
export async function refuseHeldOut(project: Place, paths: readonly string[]): Promise<void> {
  const refused = paths.filter(await isHeldOut(project));
  if (refused.length === 0) return;
  throw usageError(
    'HELD_OUT_PAGE',
    `${refused.join(', ')} ${refused.length === 1 ? 'is' : 'are'} held out. Nothing may be tuned to a held-out page, or it could not confirm a gain.`,
    'Explore a measured page instead; harness/pages.jsonl lists them.',
  );
}
