import { createRequire } from 'node:module';
import type { SiteFiles } from './site-files.ts';

// The package's own type declarations do not describe its CommonJS export.
const parseRobots: (
  url: string,
  text: string,
) => {
  isAllowed(url: string, agent: string): boolean | undefined;
  getSitemaps(): string[];
} = createRequire(import.meta.url)('robots-parser');

/** RFC 9309 asks a crawler to read at least 500 KiB. */
const MAX_BYTES = 512 * 1024;

export interface Robots {
  /** As RFC 9309 has it, `missing` allows everything and `unreachable` allows nothing. */
  state: 'found' | 'missing' | 'unreachable';
  sitemaps: string[];
  allows(path: string, agent: string): boolean;
}

export async function readRobots({ origin, read }: SiteFiles): Promise<Robots> {
  const { status, body } = await read('/robots.txt', MAX_BYTES);
  if (status === null || status >= 500) {
    return { state: 'unreachable', sitemaps: [], allows: () => false };
  }
  const text = new TextDecoder().decode(body);
  // A single-page app answers any path with its HTML.
  if (status >= 300 || /^\s*</.test(text)) {
    return { state: 'missing', sitemaps: [], allows: () => true };
  }
  const rules = parseRobots(`${origin}/robots.txt`, text);
  return {
    state: 'found',
    sitemaps: rules.getSitemaps(),
    allows: (path, agent) => rules.isAllowed(origin + path, agent) ?? true,
  };
}
