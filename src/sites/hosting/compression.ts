// What a host does to text on its way out.
import type { IncomingHttpHeaders } from 'node:http';
import type { Transform } from 'node:stream';
import { constants, createBrotliCompress, createGzip } from 'node:zlib';
import compressible from 'compressible';

export type Encoding = 'br' | 'gzip';

/** Anything larger is streamed, so that it need not fit in memory. */
export const MAX_COMPRESSED_BYTES = 64 * 2 ** 20;

/** A middle level, as hosts use for what they compress on demand. Level 11 takes seconds a file. */
const BROTLI_QUALITY = 5;

/** The best encoding that the client takes, or null if the content is not worth compressing. */
export function encodingFor(request: IncomingHttpHeaders, contentType = ''): Encoding | null {
  if (!compressible(contentType)) return null;
  const accepted = String(request['accept-encoding'] ?? '')
    .split(',')
    .filter((item) => !/;\s*q=0(\.0*)?\s*$/.test(item))
    .map((item) => item.replace(/;.*/, '').trim());
  return (['br', 'gzip'] as const).find((encoding) => accepted.includes(encoding)) ?? null;
}

/** With `streaming`, each chunk goes out at once instead of waiting for a fuller block. */
export function compressor(encoding: Encoding, { streaming = false } = {}): Transform {
  if (encoding === 'gzip') return createGzip(streaming ? { flush: constants.Z_SYNC_FLUSH } : {});
  return createBrotliCompress({
    params: { [constants.BROTLI_PARAM_QUALITY]: BROTLI_QUALITY },
    ...(streaming && { flush: constants.BROTLI_OPERATION_FLUSH }),
  });
}

/**
 * Compresses each content once, so that serving takes no CPU from a timed load.
 * Past `maxBytes`, the least recently used goes.
 */
export function compressionCache(maxBytes = 128 * 2 ** 20) {
  const entries = new Map<string, Buffer>();
  let heldBytes = 0;
  const drop = (key: string) => {
    heldBytes -= entries.get(key)?.length ?? 0;
    entries.delete(key);
  };

  return async (version: string, encoding: Encoding, read: () => Promise<Buffer>) => {
    const key = `${encoding} ${version}`;
    const body =
      entries.get(key) ??
      Buffer.concat(
        await compressor(encoding)
          .end(await read())
          .toArray(),
      );
    drop(key);
    entries.set(key, body);
    heldBytes += body.length;
    for (const oldest of entries.keys()) {
      if (heldBytes <= maxBytes) break;
      drop(oldest);
    }
    return body;
  };
}
