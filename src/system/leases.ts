// A lease is a lock for long holds. It ends the moment its holder dies, and not when a laptop sleeps.
import { randomUUID } from 'node:crypto';
import { mkdirSync, readdirSync, rmdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { startTimeOf } from './processes/table.ts';

/** An id alone may have passed to another process since. */
const identityOf = (pid: number) => `${pid}_${startTimeOf(pid)?.replace(/\W/g, '')}_`;

function liveClaims(dir: string): string[] {
  let claims: string[];
  try {
    claims = readdirSync(dir);
  } catch {
    return []; // Nobody holds it.
  }
  return claims.filter((claim) => {
    const isLive = claim.startsWith(identityOf(Number.parseInt(claim, 10)));
    if (!isLive) rmSync(join(dir, claim), { force: true });
    return isLive;
  });
}

/** Takes the lease kept in the folder `dir`. Returns what gives it back, or null if it is held. */
export function tryLease(dir: string): (() => void) | null {
  const claim = identityOf(process.pid) + randomUUID();
  const release = () => {
    rmSync(join(dir, claim), { force: true });
    try {
      rmdirSync(dir);
    } catch {
      // Another has a claim in it.
    }
  };
  // Each claims first and looks second, so two that come at once cannot both see nobody.
  try {
    mkdirSync(dir, { recursive: true });
    writeFileSync(join(dir, claim), '');
  } catch (error) {
    // The last holder has just removed the folder.
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return null;
    throw error;
  }
  if (liveClaims(dir).join() === claim) return release;
  release();
  return null;
}

/** The id of the process that holds the lease. */
export function leaseHolder(dir: string): number | null {
  const [claim] = liveClaims(dir);
  return claim ? Number.parseInt(claim, 10) : null;
}
