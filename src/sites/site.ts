import { createHash } from 'node:crypto';

export interface Site {
  /** What the user called it, less any credentials and query values. */
  label: string;
  /** Where it answers, with any path or query that the user typed. */
  url: string;
  servedByUs: boolean;
  /** The key hash of a certificate of our own making, for our browser alone to trust. */
  trustedKey?: string;
  /** The same as `url`, but past the edge: for clients that do not trust that certificate. */
  directUrl?: string;
  /** For a side built from git: the commit, and the hash of the exact files that were built. */
  commit?: string;
  tree?: string;
  /** The folder it was built in, or is served from. */
  dir?: string;
  /** What its server has printed. */
  logFile?: string;
}

/** A short name that changes whenever any part does. */
export function fingerprint(...parts: unknown[]): string {
  return createHash('sha256').update(JSON.stringify(parts)).digest('hex').slice(0, 20);
}
