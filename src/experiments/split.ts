// Gives each configured page a side, once.
import type { Project } from '../config/load.ts';
import { updateLedger } from '../system/ledger/ledger.ts';
import { shortHash } from '../system/ledger/lines.ts';
import { configuredPages } from './battery/conditions.ts';
import { pagesLedger, readSplit, type Split, splitOf } from './held-out.ts';
import { pageFinder, pageKey } from './page-identity.ts';

const ONE_HELD_OUT_IN = 3;

export const NOTHING_HELD_OUT = `No page is held out: that takes ${ONE_HELD_OUT_IN} pages. So nothing can show that a gain holds on pages it was not tuned to, and \`verdict\` needs field data. Add \`pages\` to the config before you explore them, and run \`cwv-harness init\` again.`;

/** Holds out a third of the pages. A hash picks them, so nobody does, and all branches agree. */
export async function splitPages(project: Project): Promise<Split> {
  await updateLedger(pagesLedger(project), (records) => {
    const { measured, heldOut } = splitOf(records);
    const known = new Set([...measured, ...heldOut].map(pageKey));
    const fresh = configuredPages(project.config).filter(
      (page) => !known.has(pageKey(page)) && known.add(pageKey(page)),
    );
    // `/a?x=1` would open a way to a held-out `/a`.
    const find = pageFinder([...heldOut, ...measured]);
    const variants = fresh.filter((page) => heldOut.includes(find(page) ?? ''));
    const wanted = Math.floor(known.size / ONE_HELD_OUT_IN) - heldOut.length - variants.length;
    // Every command starts from the home page, so it is always measured.
    const drawn = fresh
      .filter((page) => pageKey(page) !== pageKey('/') && !variants.includes(page))
      .map((page) => ({ page, lot: shortHash(pageKey(page)) }))
      .sort((a, b) => a.lot.localeCompare(b.lot))
      .slice(0, Math.max(0, wanted));
    const kept = [...variants, ...drawn.map(({ page }) => page)];
    const rest = fresh.filter((page) => !kept.includes(page));
    return fresh.length > 0 ? [{ measured: rest, heldOut: kept }] : [];
  });
  return readSplit(project);
}
