// Fixture sites on loopback.
import { randomBytes } from 'node:crypto';
import { createServer } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { crc32, deflateSync } from 'node:zlib';
import { listenOnLoopback } from '../../src/system/listen.ts';

const TYPES = {
  js: 'text/javascript',
  css: 'text/css',
  png: 'image/png',
  json: 'application/json',
};

/** `routes` maps a path to its body, or to a `(request, response)` that returns or writes one. */
export async function serveRoutes(routes, create = createServer) {
  const requests = [];
  const server = create(async (request, response) => {
    requests.push({ url: request.url, method: request.method, headers: request.headers });
    const path = request.url.split('?')[0];
    response.setHeader('content-type', TYPES[path.split('.').at(-1)] ?? 'text/html; charset=utf-8');
    const route = routes[path];
    if (route === undefined) return void response.writeHead(404).end('Not found');
    const body = typeof route === 'function' ? await route(request, response) : route;
    if (typeof body === 'string' || Buffer.isBuffer(body)) response.end(body);
  });
  const { port, close } = await listenOnLoopback(server);
  return { url: `http://127.0.0.1:${port}`, port, requests, close };
}

export const head = (extra = '') =>
  `<!doctype html><html lang="en"><head><meta name="viewport" content="width=device-width,initial-scale=1"><title>Fixture</title>${extra}</head><body>`;

export const page = (body, extraHead = '') =>
  `${head(extraHead)}<main>${body}</main></body></html>`;

export const ARTICLE = `<h1>Tide tables</h1><p id="story">${'High water comes twice a day, fifty minutes later each day. '.repeat(8)}</p>`;

export const busyScript = (ms) => `{ const end = Date.now() + ${ms}; while (Date.now() < end); }`;

export const after = (ms, body) => () => sleep(ms, body);

/** The same 400 by 300 picture, padded to `kilobytes` with a chunk that decoders skip. */
export function heroImage(kilobytes) {
  const chunk = (type, data) => {
    const body = Buffer.concat([Buffer.from(type), data]);
    const framed = Buffer.concat([Buffer.alloc(4), body, Buffer.alloc(4)]);
    framed.writeUInt32BE(data.length);
    framed.writeUInt32BE(crc32(body), body.length + 4);
    return framed;
  };
  const header = Buffer.from([0, 0, 1, 144, 0, 0, 1, 44, 8, 0, 0, 0, 0]);
  const rows = Array.from({ length: 300 }, (_, y) => Buffer.alloc(401, y % 256).fill(0, 0, 1));
  return Buffer.concat([
    Buffer.from('89504e470d0a1a0a', 'hex'),
    chunk('IHDR', header),
    chunk('paDd', randomBytes(kilobytes * 1024)),
    chunk('IDAT', deflateSync(Buffer.concat(rows))),
    chunk('IEND', Buffer.alloc(0)),
  ]);
}

export const HERO = '<img src="/hero.png" width="400" height="300" alt="The harbour">';

const REVEAL = `document.querySelector('main').innerHTML = ${JSON.stringify(ARTICLE)};`;

const streamed = (pauseMs) => ({
  '/': async (_, response) => {
    response.write(`${head()}<header>Harbour</header>`);
    await sleep(pauseMs);
    return ARTICLE;
  },
});

const importChain = (links) => ({
  '/': page('Loading', '<script type="module" src="/1.js"></script>'),
  ...Object.fromEntries(
    Array.from({ length: links }, (_, index) => [
      `/${index + 1}.js`,
      index + 1 < links ? `import '/${index + 2}.js';` : REVEAL,
    ]),
  ),
});

const timer = (ms) => ({
  '/': page(`Loading<script>setTimeout(() => { ${REVEAL} }, ${ms})</script>`),
});

const hero = (kilobytes) => ({ '/': page(HERO), '/hero.png': heroImage(kilobytes) });

/** Changes whose true effect on LCP, on the phone's link, is known. */
export const PLANTED = {
  'slow server': {
    trueMs: 300,
    routes: [{ '/': page(ARTICLE) }, { '/': after(300, page(ARTICLE)) }],
  },
  'paused stream': { trueMs: 400, routes: [streamed(200), streamed(600)] },
  'larger hero': { trueMs: 488, routes: [hero(50), hero(150)] },
  'longer import chain': { trueMs: 450, routes: [importChain(1), importChain(4)] },
  'later timer': { trueMs: 500, routes: [timer(200), timer(700)] },
};
