import { statSync } from 'node:fs';
import { basename, dirname, resolve } from 'node:path';
import type { Project } from '../config/load.ts';
import type { RunContext } from '../system/context.ts';
import { usageError } from '../system/errors.ts';
import { addressLabel, addressOf } from './addresses.ts';
import { serveFolder } from './static-server.ts';

export interface Site {
  /** What the user called it, less any credentials and query values. */
  label: string;
  /** Where it answers, with any path or query that the user typed. */
  url: string;
  servedByUs: boolean;
  /** The key hash of a certificate of our own making, for our browser alone to trust. */
  trustedKey?: string;
  /** For a side built from git: the commit, and the hash of the exact files that were built. */
  commit?: string;
  tree?: string;
}

export interface Sides {
  baseline: Site;
  candidate: Site;
  /** Values from env files that look secret, for reports to mask. */
  secrets: string[];
  close(): Promise<void>;
}

export async function openSides(
  names: { baseline?: string; candidate?: string },
  _project: Project,
  context: RunContext,
): Promise<Sides> {
  if (!names.baseline || !names.candidate) {
    throw usageError('SIDE_MISSING', 'Two sides are needed.', 'Give two addresses or folders.');
  }
  const closers: (() => Promise<void>)[] = [];
  const close = async () => void (await Promise.all(closers.map((closeOne) => closeOne())));

  async function open(name: string): Promise<Site> {
    const path = resolve(context.cwd, name);
    const stats = statSync(path, { throwIfNoEntry: false });
    if (stats) {
      const served = await serveFolder(stats.isFile() ? dirname(path) : path);
      closers.push(served.close);
      const page = stats.isFile() ? encodeURIComponent(basename(path)) : '';
      return { label: name, url: `${served.url}/${page}`, servedByUs: true };
    }
    const url = addressOf(name.trim());
    if (url) return { label: addressLabel(url), url: url.href, servedByUs: false };
    throw usageError(
      'UNKNOWN_SIDE',
      `"${name}" is not an address or a folder.`,
      'Check its spelling.',
    );
  }

  try {
    const baseline = await open(names.baseline);
    return { baseline, candidate: await open(names.candidate), secrets: [], close };
  } catch (error) {
    await close();
    throw error;
  }
}
