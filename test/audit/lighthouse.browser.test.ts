import { readdirSync } from 'node:fs';
import { afterEach, expect, onTestFinished, test, vi } from 'vitest';
import { runLighthouse } from '../../src/browser/lighthouse/run.ts';
import { PRESET_SCREENS, withThrottling } from '../../src/config/viewports.ts';
import { folderWith } from '../support/folders.ts';
import { ARTICLE, page, serveRoutes } from '../support/sites.ts';

const viewport = withThrottling(PRESET_SCREENS.phone);
const request = { viewport, throttlingMethod: 'simulate', scope: 'metrics' };

afterEach(() => vi.unstubAllEnvs());

test('signs in to the site alone, stops beacons, and leaves nothing behind', async () => {
  const other = await serveRoutes({ '/font.css': '', '/moved.css': '' });
  const elsewhere = other.url.replace('127.0.0.1', 'localhost');
  const site = await serveRoutes({
    '/': page(
      `${ARTICLE}<script>fetch('/matomo.php?id=1'); fetch('/seen?' + localStorage.token)</script>`,
      `<link rel="stylesheet" href="${elsewhere}/font.css"><link rel="stylesheet" href="/old.css">`,
    ),
    '/old.css': (_, response) => {
      response.writeHead(302, { location: `${elsewhere}/moved.css` }).end();
    },
  });
  onTestFinished(() => Promise.all([site.close(), other.close()]));
  const storageState = {
    cookies: [{ name: 'session', value: 'abc', domain: '127.0.0.1', path: '/' }],
    origins: [{ origin: site.url, localStorage: [{ name: 'token', value: 'xyz' }] }],
  };
  const scratch = folderWith();
  vi.stubEnv('TMPDIR', scratch);

  const access = { url: site.url, headers: { 'X-Key': 'secret' }, storageState };
  const lhr = await runLighthouse({ ...request, url: site.url, site: access });

  expect(lhr.audits['largest-contentful-paint'].numericValue).toBeGreaterThan(300);
  expect(site.requests[0].headers).toMatchObject({ 'x-key': 'secret', cookie: 'session=abc' });
  expect(site.requests.map(({ url }) => url)).toContain('/seen?xyz');
  expect(site.requests.map(({ url }) => url)).not.toContain('/matomo.php?id=1');
  expect(other.requests.map(({ url }) => url).sort()).toEqual(['/font.css', '/moved.css']);
  expect(JSON.stringify(other.requests)).not.toMatch(/secret|session/);
  expect(readdirSync(scratch)).toEqual([]);
});

test('an abort ends the load and its browser', async () => {
  const abort = new AbortController();
  const dropped = vi.fn();
  const site = await serveRoutes({
    '/': (_, response) => {
      response.on('close', dropped);
      abort.abort();
    },
  });
  onTestFinished(site.close);
  const run = runLighthouse({ ...request, url: site.url, signal: abort.signal });
  await expect(run).rejects.toMatchObject({ name: 'AbortError' });
  await vi.waitFor(() => expect(dropped).toHaveBeenCalled(), { timeout: 20_000 });
});
