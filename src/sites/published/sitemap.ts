// Sitemaps as sitemaps.org describes them: XML, an index of others or plain text, maybe gzipped.
import { gunzipSync } from 'node:zlib';
import { Parser } from 'htmlparser2';
import type { SiteFiles } from './site-files.ts';

// The protocol's limits for one file. We hold a whole site to the second.
const MAX_BYTES = 50 * 2 ** 20;
const MAX_PAGES = 50_000;
const MAX_FILES = 50;
/** The second is where Astro and Gatsby put theirs, the third WordPress with Yoast. */
const USUAL_PLACES = ['/sitemap.xml', '/sitemap-index.xml', '/sitemap_index.xml'];

/** Paths with their queries. Hosts are dropped: a local build's sitemap names the live site. */
export interface SitemapEntries {
  pages: string[];
  sitemaps: string[];
}

/** Null for a text that is no sitemap. */
export function parseSitemap(text: string): SitemapEntries | null {
  if (/^\s*https?:\/\//i.test(text)) return { pages: pathsOf(text.split(/[\r\n]+/)), sitemaps: [] };
  const open: string[] = [];
  const addresses: string[] = [];
  let root: string | undefined;
  // Images and videos have a `loc` too, one level further down.
  const isInLoc = () => open.length === 3 && open[2] === 'loc';
  const parser = new Parser(
    {
      onopentagname(name) {
        open.push(name.replace(/.*:/, '').toLowerCase());
        root ??= open[0];
        if (isInLoc()) addresses.push('');
      },
      ontext(part) {
        if (isInLoc()) addresses[addresses.length - 1] += part;
      },
      onclosetag: () => open.pop(),
    },
    { xmlMode: true },
  );
  parser.end(text);
  if (root === 'urlset') return { pages: pathsOf(addresses), sitemaps: [] };
  return root === 'sitemapindex' ? { pages: [], sitemaps: pathsOf(addresses) } : null;
}

/** `declared` are the sitemaps that robots.txt names. `files` lists those that could be read. */
export async function readSitemaps(
  { read }: SiteFiles,
  declared: readonly string[] = [],
): Promise<{ files: string[]; pages: string[] }> {
  const queue = new Set([...pathsOf(declared), ...USUAL_PLACES]);
  const files: string[] = [];
  const pages = new Set<string>();
  let asked = 0;
  for (const file of queue) {
    if (++asked > MAX_FILES || pages.size >= MAX_PAGES) break;
    const { status, body } = await read(file, MAX_BYTES);
    const entries = status === 200 ? parseSitemap(textOf(body)) : null;
    if (!entries) continue;
    files.push(file);
    for (const page of entries.pages) pages.add(page);
    for (const sitemap of entries.sitemaps) queue.add(sitemap);
  }
  return { files, pages: [...pages].slice(0, MAX_PAGES) };
}

function textOf(body: Buffer): string {
  const isGzipped = body[0] === 0x1f && body[1] === 0x8b;
  try {
    const bytes = isGzipped ? gunzipSync(body, { maxOutputLength: MAX_BYTES }) : body;
    return new TextDecoder().decode(bytes);
  } catch {
    return ''; // Damaged, or larger than a sitemap may be.
  }
}

function pathsOf(addresses: readonly string[]): string[] {
  const anyOrigin = 'http://site.invalid';
  return addresses
    .filter((address) => address.trim() && URL.canParse(address, anyOrigin))
    .map((address) => new URL(address, anyOrigin))
    .filter(({ protocol }) => /^https?:$/.test(protocol))
    .map(({ pathname, search }) => pathname + search);
}
