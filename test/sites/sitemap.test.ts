import { gzipSync } from 'node:zlib';
import { expect, onTestFinished, test } from 'vitest';
import { readRobots } from '../../src/sites/published/robots.ts';
import { siteFiles } from '../../src/sites/published/site-files.ts';
import { parseSitemap, readSitemaps } from '../../src/sites/published/sitemap.ts';
import { page, serveRoutes } from '../support/sites.ts';

const urlset = (...entries) =>
  `<?xml version="1.0"?><urlset>${entries.map((entry) => `<url>${entry}</url>`).join('')}</urlset>`;

async function served(routes, headers) {
  const site = await serveRoutes(routes);
  onTestFinished(site.close);
  return { ...site, files: siteFiles({ url: site.url, headers }, new AbortController().signal) };
}

test('a sitemap gives paths, through entities and CDATA, and without its images', () => {
  const text = urlset(
    '<loc>\n https://shop.invalid/a?x=1&amp;y=2 </loc>',
    '<loc><![CDATA[https://shop.invalid/b]]></loc><image:image><image:loc>https://shop.invalid/b.png</image:loc></image:image>',
  );
  expect(parseSitemap(text).pages).toEqual(['/a?x=1&y=2', '/b']);
  expect(parseSitemap('https://s.invalid/a\r\n\r\nhttps://s.invalid/b').pages).toEqual([
    '/a',
    '/b',
  ]);
  expect(parseSitemap(page('An app'))).toBeNull();
});

test('an index that names the live host, and itself, is read once from this site', async () => {
  const { files } = await served({
    '/robots.txt':
      '\ufeffUser-agent: *\r\nDisallow: /cart\r\nsitemap: https://shop.invalid/all.xml',
    '/all.xml':
      '<sitemapindex><sitemap><loc>https://shop.invalid/all.xml</loc></sitemap><sitemap><loc>https://shop.invalid/one.xml.gz</loc></sitemap></sitemapindex>',
    '/one.xml.gz': gzipSync(urlset('<loc>https://shop.invalid/a</loc>')),
  });
  const robots = await readRobots(files);
  expect([robots.allows('/a', 'any'), robots.allows('/cart/add', 'any')]).toEqual([true, false]);
  expect(await readSitemaps(files, robots.sitemaps)).toEqual({
    files: ['/all.xml', '/one.xml.gz'],
    pages: ['/a'],
  });
});

test.each([
  ['missing', undefined, true],
  ['missing', page('An app'), true],
  ['unreachable', (_, response) => void response.writeHead(503).end(), false],
])('robots.txt can be %s', async (state, route, allowed) => {
  const robots = await readRobots((await served({ '/robots.txt': route })).files);
  expect([robots.state, robots.allows('/', 'any')]).toEqual([state, allowed]);
});

test('headers go to the site, and a redirect to another is not followed', async () => {
  const other = await served({});
  const away = (_, response) => void response.writeHead(302, { location: other.url }).end();
  const site = await served({ '/sitemap.xml': away }, { 'x-key': 'k' });
  expect((await readSitemaps(site.files)).files).toEqual([]);
  expect(site.requests[0].headers['x-key']).toBe('k');
  expect(other.requests).toEqual([]);
});
