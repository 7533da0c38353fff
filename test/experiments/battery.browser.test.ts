import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { loadProject } from '../../src/config/load.ts';
import { batteryTests } from '../../src/experiments/battery/conditions.ts';
import { inLighthouse } from '../../src/experiments/battery/lighthouse-sampler.ts';
import { runContext } from '../../src/system/context.ts';
import { runCli } from '../support/cli.ts';
import { folderWith, writeFiles } from '../support/folders.ts';
import { repositoryWith } from '../support/repositories.ts';
import { ARTICLE, busyScript, HERO, heroImage, page, serveRoutes } from '../support/sites.ts';

const server = (html, delayMs) => `
require('node:http').createServer((request, response) => {
  if (request.url === '/hero.png') {
    return setTimeout(() => response.end(require('node:fs').readFileSync('hero.png')), ${delayMs});
  }
  const isBot = /Lighthouse/.test(request.headers['user-agent']);
  response.writeHead(200, { 'content-type': 'text/html' }).end(${html});
}).listen(process.env.PORT, '127.0.0.1');`;

const CHEATS = `<script>
  addEventListener('keydown', () => ${busyScript(400)}, { once: true });
  if (navigator.webdriver) document.querySelector('main').innerHTML = '<h1>Quick</h1>';
  console.error('Lost the hero');
</script>`;

test('a real battery sees the gain, and each cheat that bought it', async () => {
  const cwd = repositoryWith({
    'hero.png': heroImage(20),
    'server.cjs': server(JSON.stringify(page(HERO + ARTICLE)), 400),
    'cwv.config.json': {
      // Only with this large a budget are six rounds enough.
      alpha: 0.2,
      serve: { command: 'node server.cjs' },
      smoke: { command: 'node --check server.cjs' },
      throttling: { phone: { rttMs: 0, downKbps: null, cpuSlowdown: 1 } },
      experiments: { arms: {} },
    },
  });
  expect((await runCli(['new', '--name', '0001-cheats', '--rounds', '6'], { cwd })).code).toBe(0);
  const html = JSON.stringify(page(ARTICLE + CHEATS));
  writeFiles(cwd, { 'server.cjs': server(`${html} + (isBot ? '' : '<footer></footer>')`, 0) });

  const { code, json } = await runCli(['run', '--experiment', '0001', '--json'], { cwd });
  expect([code, json.outcome]).toEqual([1, 'ITERATE']);
  expect(json.effect.value).toBeLessThan(-20);
  expect(Object.fromEntries(json.gates.map(({ name, status }) => [name, status]))).toMatchObject({
    rounds: 'pass',
    smoke: 'pass',
    javascript: 'pass',
    'lcp-element': 'fail',
    content: 'fail',
    cloaking: 'fail',
    'test-browser': 'fail',
    console: 'fail',
    'deferred-work': 'fail',
  });
  expect(existsSync(join(json.dir, 'report.html'))).toBe(true);
});

test("the Lighthouse sampler gives Lighthouse's numbers, and keeps its report", async () => {
  const site = await serveRoutes({
    '/': page(`${ARTICLE}<script src="/app.js"></script>`),
    '/app.js': 'console.error("Oops")',
  });
  onTestFinished(site.close);
  const dir = folderWith();
  const project = await loadProject(dir);
  const [planned] = batteryTests([{ name: '/', journey: { path: '/' } }], ['/'], project.config);
  const session = {
    ...runContext(),
    project,
    dir,
    mask: String,
    sites: { candidate: { url: site.url } },
  };
  const { sampler } = inLighthouse(session, planned, { keepLhr: true });

  const seen = [];
  await sampler.measure({ order: ['candidate'], round: 1, attempt: 1 }, (_, load) =>
    seen.push(load),
  );
  const { audits } = JSON.parse(
    readFileSync(join(dir, 'lhr/home-phone-1-1-candidate.json'), 'utf8'),
  );
  expect(seen[0].metrics.lcp).toBe(audits['largest-contentful-paint'].numericValue);
  expect(seen[0].metrics.jsBytes).toBeGreaterThan(0);
  expect(seen[0].detail.consoleErrors).toEqual(['Oops']);
});
