// Asks one of our own servers for something directly, and notes all that a browser could tell apart.
import { once } from 'node:events';
import { type IncomingHttpHeaders, type IncomingMessage, request } from 'node:http';
import type { Site } from '../site.ts';
import { headersInward } from './edge-headers.ts';

/** A stream, a long poll or a film is nothing to repeat. */
const LONGEST_ANSWER_MS = 5000;
const LARGEST_ANSWER_BYTES = 32 * 2 ** 20;

export interface Question {
  method: string;
  url: string;
  headers: Record<string, string>;
}

export interface Answer {
  status: number;
  headers: IncomingHttpHeaders;
  /** The `Link` headers of early hints. */
  hints: string[];
  /** As transferred. */
  body: Buffer;
  /** To the headers, the average byte and the end. A stream that pauses moves only the later ones. */
  timesMs: [first: number, mean: number, last: number];
}

export async function replay(
  { url: siteUrl, directUrl = siteUrl }: Pick<Site, 'url' | 'directUrl'>,
  { method, url, headers }: Question,
  signal: AbortSignal,
): Promise<Answer> {
  const { host, pathname, search } = new URL(url);
  const startedAt = performance.now();
  const since = () => performance.now() - startedAt;
  const hints: string[] = [];
  const asking = request(directUrl, {
    method,
    path: pathname + search,
    headers: directUrl === siteUrl ? headers : headersInward({ ...headers, host }),
    signal,
  }).on('information', ({ headers: { link } }) => hints.push(String(link)));
  const limit = setTimeout(() => asking.destroy(new Error('It is slow.')), LONGEST_ANSWER_MS);
  try {
    const [response] = (await once(asking.end(), 'response')) as [IncomingMessage];
    asking.on('error', (error) => response.destroy(error));
    const firstMs = since();
    const chunks: Buffer[] = [];
    let [bytes, byteMs] = [0, 0];
    for await (const chunk of response) {
      chunks.push(chunk);
      bytes += chunk.length;
      byteMs += chunk.length * since();
      if (bytes > LARGEST_ANSWER_BYTES) throw new Error('It is large.');
    }
    return {
      status: response.statusCode ?? 0,
      headers: response.headers,
      hints,
      body: Buffer.concat(chunks),
      timesMs: [firstMs, byteMs / bytes || firstMs, since()],
    };
  } finally {
    clearTimeout(limit);
  }
}
