// Whoever wants a lease puts a claim with a name of its own in the lease's folder, and holds it if
// it then sees no other. So a dead holder's claim can be removed at once, by anyone, which a single
// lock file does not allow: two waiters could both replace it. Claims are empty folders, which git
// ignores.
import { createHash, randomUUID } from 'node:crypto';
import { mkdirSync, readdirSync, rmdirSync, rmSync, statSync } from 'node:fs';
import { utimes } from 'node:fs/promises';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { startTimeOf } from './processes/table.ts';

type Release = () => void;

export interface Waiting {
  signal?: AbortSignal;
  /** Called once, if the lease is held. */
  onWait?: () => void;
}

/** Another machine's process cannot be asked, so it must keep its claim fresh. */
const ABANDONED_MS = 30_000;
const HOST = createHash('sha256').update(hostname()).digest('hex').slice(0, 8);

/** An id alone may have passed to another process since. */
const identityOf = (pid: number) => `${pid}_${startTimeOf(pid)?.replace(/\W/g, '')}_`;
const runsHere = (claim: string) => claim.startsWith(identityOf(Number.parseInt(claim, 10)));
let ownIdentity: string | undefined;

function runsElsewhere(dir: string, claim: string): boolean {
  const refreshedAt = statSync(join(dir, claim), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  return !claim.endsWith(HOST) && Date.now() - refreshedAt < ABANDONED_MS;
}

function claimsIn(dir: string): string[] {
  try {
    return readdirSync(dir);
  } catch {
    return []; // Nobody holds it.
  }
}

/** Removes the claims of the dead on the way. */
function hasRival(dir: string, own: string): boolean {
  return claimsIn(dir).some((claim) => {
    if (claim === own) return false;
    if (runsHere(claim) || runsElsewhere(dir, claim)) return true;
    rmSync(join(dir, claim), { recursive: true, force: true });
    return false;
  });
}

/** Takes the lease kept in the folder `dir`. Returns what gives it back, or null if it is held. */
export function tryLease(dir: string): Release | null {
  ownIdentity ??= identityOf(process.pid);
  const claim = `${ownIdentity}${randomUUID()}_${HOST}`;
  const path = join(dir, claim);
  if (hasRival(dir, claim)) return null;
  try {
    mkdirSync(path, { recursive: true });
  } catch (error) {
    // The last holder has just removed the folder.
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return null;
    throw error;
  }
  const refresh = () => utimes(path, new Date(), new Date()).catch(() => {});
  const heartbeat = setInterval(refresh, ABANDONED_MS / 6).unref();
  const release = () => {
    clearInterval(heartbeat);
    rmSync(path, { recursive: true, force: true });
    try {
      rmdirSync(dir);
    } catch {
      // Another has a claim in it.
    }
  };
  // Each looks again after claiming, so two that come at once cannot both see nobody.
  if (!hasRival(dir, claim)) return release;
  release();
  return null;
}

export async function waitForLease(dir: string, { signal, onWait }: Waiting): Promise<Release> {
  for (let tries = 0; ; tries++) {
    const release = tryLease(dir);
    if (release) return release;
    if (tries === 0) onWait?.();
    // A long wait polls slowly, since the holder may be timing something.
    await sleep(5 + Math.random() * (tries < 100 ? 45 : 400), undefined, { signal });
  }
}

/** The id of the process on this machine that holds the lease. */
export function leaseHolder(dir: string): number | null {
  const claim = claimsIn(dir).find(runsHere);
  return claim ? Number.parseInt(claim, 10) : null;
}
