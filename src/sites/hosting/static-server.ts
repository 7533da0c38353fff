// Serves a folder as a static host would.
import type { Stats } from 'node:fs';
import { readFile, realpath, stat } from 'node:fs/promises';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { extname, join, sep } from 'node:path';
import { contentType } from 'mime-types';
import send from 'send';
import { listenOnLoopback } from '../../system/listen.ts';
import { compressionCache, encodingFor, MAX_COMPRESSED_BYTES } from './compression.ts';

export interface FolderOptions {
  /** Answers page requests that match no file with `index.html`, or with the file named. */
  fallback?: boolean | string;
  port?: number;
}

export interface Served {
  /** The origin, with no slash at the end. */
  url: string;
  close(): Promise<void>;
}

interface Found {
  file: string;
  stats: Stats;
}

export async function serveFolder(dir: string, options: FolderOptions = {}): Promise<Served> {
  const root = await realpath(dir);
  const compressed = compressionCache();

  async function answer(request: IncomingMessage, response: ServerResponse): Promise<unknown> {
    if (request.method !== 'GET' && request.method !== 'HEAD') {
      return response.writeHead(405, { allow: 'GET, HEAD' }).end();
    }
    const url = new URL(`http://folder${request.url}`);
    const route = await routeOf(root, decodeURIComponent(url.pathname));
    if (route === 'other-slash') {
      // Relative links in the page only work from the one spelling.
      const path = url.pathname.endsWith('/') ? url.pathname.slice(0, -1) : `${url.pathname}/`;
      return response.writeHead(308, { location: path.replace(/^\/+/, '/') + url.search }).end();
    }
    if (route) return sendFile(route, request, response);

    const wantsPage = request.headers.accept?.includes('text/html');
    const fallback = options.fallback === true ? 'index.html' : options.fallback;
    const app = wantsPage && fallback && (await fileIn(root, fallback));
    if (app) return sendFile(app, request, response);
    const errorPage = wantsPage && (await fileIn(root, '404.html'));
    response.writeHead(404, { 'content-type': errorPage ? 'text/html' : 'text/plain' });
    return response.end(errorPage ? await readFile(errorPage.file) : 'Not found');
  }

  async function sendFile(
    { file, stats }: Found,
    request: IncomingMessage,
    response: ServerResponse,
  ): Promise<unknown> {
    const type = contentType(extname(file)) || 'application/octet-stream';
    const encoding = encodingFor(request.headers, type);
    response.setHeader('content-type', type).setHeader('vary', 'Accept-Encoding');
    if (!encoding || request.headers.range || stats.size > MAX_COMPRESSED_BYTES) {
      return send(request, encodeURIComponent(file), { dotfiles: 'allow' }).pipe(response);
    }
    const etag = `W/"${stats.size}-${stats.mtimeMs}"`;
    response.setHeader('etag', etag).setHeader('cache-control', 'public, max-age=0');
    if (request.headers['if-none-match'] === etag) return response.writeHead(304).end();
    const body = await compressed(`${file} ${etag}`, encoding, () => readFile(file));
    response.writeHead(200, { 'content-encoding': encoding, 'content-length': body.length });
    return response.end(body);
  }

  const server = createServer({ keepAliveTimeout: 0 }, (request, response) => {
    answer(request, response).catch((error) => {
      if (response.headersSent) response.destroy();
      else response.writeHead(error instanceof URIError ? 400 : 500).end();
    });
  });
  const { port, close } = await listenOnLoopback(server, options.port);
  return { url: `http://127.0.0.1:${port}`, close };
}

async function routeOf(root: string, path: string): Promise<Found | 'other-slash' | null> {
  const bare = path.replace(/\/$/, '');
  const asFolder = () => fileIn(root, `${bare}/index.html`);
  const asPage = () => fileIn(root, `${bare}.html`);
  if (path.endsWith('/')) return (await asFolder()) ?? ((await asPage()) && 'other-slash');
  return (await fileIn(root, path)) ?? (await asPage()) ?? ((await asFolder()) && 'other-slash');
}

/** Null for what is missing, hidden, or outside the root even by way of a link. */
async function fileIn(root: string, path: string): Promise<Found | null> {
  const isHidden = (name: string) => name.startsWith('.') && name !== '.well-known';
  if (path.split(/[/\\]/).some(isHidden)) return null;
  try {
    const file = await realpath(join(root, path));
    const stats = await stat(file);
    return stats.isFile() && file.startsWith(join(root, sep)) ? { file, stats } : null;
  } catch {
    return null;
  }
}
