// Reads the files that a site publishes for machines, such as robots.txt, with no browser.
import { once } from 'node:events';
import http, { type IncomingMessage } from 'node:http';
import https from 'node:https';

const TIMEOUT_MS = 10_000;
const MAX_REDIRECTS = 5;

interface SiteFile {
  /** Null when nothing answered, or a redirect led off the site. */
  status: number | null;
  contentType: string;
  /** Cut off at the limit that was asked for. */
  body: Buffer;
}

export interface SiteFiles {
  origin: string;
  /** Only the path and query of `address` count: no other host is ever asked. */
  read(address: string, maxBytes: number): Promise<SiteFile>;
}

/** Whether two addresses differ in no more than `www.` and the scheme. */
export function isSameSite(one: URL, other: URL): boolean {
  const hostOf = ({ host }: URL) => host.replace(/^www\./, '');
  return /^https?:$/.test(other.protocol) && hostOf(one) === hostOf(other);
}

export function siteFiles(
  site: { url: string; headers?: Record<string, string>; ignoreHttpsErrors?: boolean },
  signal: AbortSignal,
): SiteFiles {
  const { origin } = new URL(site.url);

  async function get(url: URL, maxBytes: number, hops = 0): Promise<SiteFile> {
    const request = (url.protocol === 'https:' ? https : http).get(url, {
      headers: { 'User-Agent': 'cwv-harness', ...(url.origin === origin && site.headers) },
      rejectUnauthorized: !site.ignoreHttpsErrors,
      signal: AbortSignal.any([signal, AbortSignal.timeout(TIMEOUT_MS)]),
    });
    const [response] = (await once(request, 'response')) as [IncomingMessage];
    request.on('error', () => {}); // From here on, reading the body throws it.
    const { statusCode: status = 0, headers } = response;
    if (status >= 300 && status < 400 && headers.location) {
      response.destroy();
      const next = new URL(headers.location, url);
      if (hops >= MAX_REDIRECTS || !isSameSite(url, next)) throw new Error('It leads nowhere.');
      return get(next, maxBytes, hops + 1);
    }
    const chunks: Buffer[] = [];
    let bytes = 0;
    for await (const chunk of response) {
      chunks.push(chunk);
      bytes += chunk.length;
      if (bytes >= maxBytes) break;
    }
    const body = Buffer.concat(chunks, Math.min(bytes, maxBytes));
    return { status, contentType: headers['content-type'] ?? '', body };
  }

  async function read(address: string, maxBytes: number): Promise<SiteFile> {
    try {
      const { pathname, search } = new URL(address, origin);
      return await get(Object.assign(new URL(origin), { pathname, search }), maxBytes);
    } catch {
      signal.throwIfAborted();
      return { status: null, contentType: '', body: Buffer.alloc(0) };
    }
  }
  return { origin, read };
}
