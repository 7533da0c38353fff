import { once } from 'node:events';
import { symlinkSync } from 'node:fs';
import { get } from 'node:http';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { brotliDecompressSync, gunzipSync } from 'node:zlib';
import { afterAll, expect, test } from 'vitest';
import { compressionCache } from '../../src/sites/hosting/compression.ts';
import { serveFolder } from '../../src/sites/hosting/static-server.ts';
import { folderWith, writeFiles } from '../support/folders.ts';

const SCRIPT = 'console.log(1);'.repeat(1000);
const parent = folderWith({
  'outside.txt': 'private',
  'site/index.html': 'home',
  'site/404.html': 'lost',
  'site/pricing.html': 'pricing',
  'site/docs/index.html': 'docs',
  'site/é 100%.png': '0123456789',
  'site/app.js': SCRIPT,
  'site/.env': 'private',
});
symlinkSync(join(parent, 'outside.txt'), join(parent, 'site/link.txt'));
const site = await serveFolder(join(parent, 'site'));
afterAll(site.close);

async function ask(path, headers = {}, { url } = site) {
  const [response] = await once(get(url, { path, headers }), 'response');
  return { status: response.statusCode, headers: response.headers, body: await buffer(response) };
}

test.each([
  ['/', '/', 'home'],
  ['/pricing', '/pricing', 'pricing'],
  ['/pricing/?a=1', '/pricing?a=1', 'pricing'],
  ['/docs', '/docs/', 'docs'],
  ['/%C3%A9%20100%25.png', '/%C3%A9%20100%25.png', '0123456789'],
])('%s is found at %s', async (path, finalPath, body) => {
  const response = await fetch(site.url + path);
  expect([response.url, await response.text()]).toEqual([site.url + finalPath, body]);
});

test.each(['/.env', '/../outside.txt', '/..%2foutside.txt', '/link.txt', '/a%00', '/gone.js'])(
  '%s is not served',
  async (path) => {
    expect((await ask(path)).status).toBe(404);
  },
);

test('text is compressed as the client allows, and ranges and validators work', async () => {
  const brotli = await ask('/app.js', { 'accept-encoding': 'gzip, br' });
  expect(String(brotliDecompressSync(brotli.body))).toBe(SCRIPT);
  const gzip = await ask('/app.js', { 'accept-encoding': 'gzip, br;q=0' });
  expect(String(gunzipSync(gzip.body))).toBe(SCRIPT);
  expect(String((await ask('/app.js')).body)).toBe(SCRIPT);
  expect(
    (await ask('/app.js', { 'accept-encoding': 'br', 'if-none-match': brotli.headers.etag }))
      .status,
  ).toBe(304);
  const part = await ask('/%C3%A9%20100%25.png', { range: 'bytes=2-4', 'accept-encoding': 'br' });
  expect([part.status, String(part.body)]).toEqual([206, '234']);
  expect((await ask('/%E0%A4%A')).status).toBe(400);
});

test('the fallback answers for pages, but not for a missing script', async () => {
  const app = await serveFolder(join(parent, 'site'), { fallback: true });
  const page = { accept: 'text/html' };
  expect(String((await ask('/users/1.5', page, app)).body)).toBe('home');
  expect((await ask('/gone.js', { accept: '*/*' }, app)).status).toBe(404);
  expect(await ask('/users/1', page)).toMatchObject({ status: 404, body: Buffer.from('lost') });
  await app.close();
});

test('an edited file is served anew', async () => {
  for (const content of ['first', 'second one']) {
    writeFiles(parent, { 'site/edited.html': content });
    expect(await (await fetch(`${site.url}/edited`)).text()).toBe(content);
  }
});

test('a content is compressed once, until newer ones push it out', async () => {
  const reads = [];
  const cache = compressionCache(50);
  for (const name of 'abacab') {
    await cache(name, 'gzip', async () => Buffer.from(String(reads.push(name))));
  }
  expect(reads.join('')).toBe('abcb');
});
