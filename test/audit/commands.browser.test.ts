import { readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { scanPage } from '../../src/browser/accessibility/scan.ts';
import { launchBrowser } from '../../src/browser/launch.ts';
import { profileSchema } from '../../src/verdict/single-site/profile-schema.ts';
import { auditReportSchema } from '../../src/verdict/single-site/schema.ts';
import { afterPaint } from '../support/after-paint.ts';
import { runCli } from '../support/cli.ts';
import { BRISK } from '../support/comparing.ts';
import { folderWith } from '../support/folders.ts';
import { ARTICLE, busyScript, HERO, heroImage, page, serveRoutes } from '../support/sites.ts';
import { standInClaude } from './stand-in.ts';

const SECRET = 'sesame-0123456789';
const HOSTILE = '</script><img src=x onerror=alert(1)>\u001b[31m';
const unused = Array.from({ length: 3000 }, (_, n) => `function f${n}() { return ${n} * 3; }`);

const site = await serveRoutes({
  '/': page(
    `${HERO}<h1>Tides</h1><button id="buy"></button><script>document.title = ${JSON.stringify(HOSTILE).replaceAll('<', '\\x3c')}; console.error(document.title)</script>`,
    `<link rel="stylesheet" href="/site.css?v=${SECRET}"><script defer src="/app-B4x_k9Qz.js"></script>`,
  ),
  '/hero.png': heroImage(20),
  '/site.css': 'button { width: 48px; height: 48px }',
  '/app-B4x_k9Qz.js': `${afterPaint(busyScript(400), 100)} ${unused.join('\n')}`,
  '/looks': page(ARTICLE),
});
afterAll(site.close);

const config = { ...BRISK, headers: { 'X-Key': SECRET } };

/** A home of its own lets it run beside the others. */
const run = (args, files = {}, env = {}) =>
  runCli(args, {
    cwd: folderWith({ 'cwv.config.json': config, ...files }),
    env: { CWV_HARNESS_HOME: folderWith(), ...env },
  });

describe.concurrent('on a page with known faults', () => {
  const claude = standInClaude(JSON.stringify({ result: `Fix [T1]. ${HOSTILE}` }));
  let [audit, profile, report] = [];

  beforeAll(async () => {
    const files = {
      'cwv.config.json': { ...config, pages: ['/', '/gone'] },
      'ab-tests/buy.abtest.ts': `import { abTest } from 'cwv-harness';
        abTest('Buy', { categories: ['accessibility'] }, ({ page }) => page.click('#buy'));
        abTest('Looks', { startingPath: '/looks', categories: ['visreg'] });`,
    };
    const env = { PATH: claude.bin + delimiter + process.env.PATH };
    [audit, profile] = await Promise.all([
      run(['audit', '--url', site.url, '--loads', '1', '--ai-summary'], files, env),
      run(['profile', '--url', site.url, '--save', 'out/lhr.json', '--json']),
    ]);
    report = auditReportSchema.parse(JSON.parse(stored('report.json')));
  });

  const stored = (name) => readFileSync(join(audit.cwd, 'audit-results', name), 'utf8');

  test('audit gives each test its chips, and fails', () => {
    const chips = report.tests.map(({ name, chips }) => [name, chips.map(({ tag }) => tag)]);
    expect(Object.fromEntries(chips)).toEqual({
      '/': ['accessibility violation', 'needs improvement', 'no interactions'],
      '/gone': ['broken'],
      Buy: ['accessibility violation', 'duplicate'],
      Looks: ['no audit'],
    });
    expect(audit.code).toBe(1);
    expect(audit.stderr).toMatch(/FAILED: 1 broken test, 2 tests with accessibility violations\n$/);
  });

  test('audit says where to start', () => {
    const [home] = report.tests;
    expect(home.metrics.tbt.value).toBeGreaterThan(300);
    expect(home.lighthouse.opportunities.map(({ id }) => id)).toContain('unused-javascript');
    expect(home.lighthouse.warnings).toEqual([]);
    expect(home.accessibility.rules).toMatchObject([{ rule: 'button-name', count: 1 }]);
    expect(home.agentReadiness.filter(({ status }) => status === 'warn')).toMatchObject([
      { id: 'description' },
      { id: 'named-controls', counts: { unnamed: 1 } },
      { id: 'sitemap' },
    ]);
    expect(audit.stdout).toMatch(/LCP element: main > img \(hero\.png\)/);
    expect(audit.stdout).toMatch(/Blocks rendering: site\.css/);
    expect(audit.stdout).toMatch(/Written by a model.*\n {2}Fix \/gone on phone\./);
    expect(audit.stdout).not.toContain('\u001b');
  });

  test('its page is whole, offline, accessible, and keeps hostile text as text', async ({
    onTestFinished,
  }) => {
    const { browser, close } = await launchBrowser();
    onTestFinished(close);
    const tab = await browser.newPage();
    const trouble = [];
    tab.on(
      'request',
      (request) => /^(file|data):/.test(request.url()) || trouble.push(request.url()),
    );
    tab.on('console', (message) => message.type() === 'error' && trouble.push(message.text()));
    tab.on('pageerror', (error) => trouble.push(error));
    await tab.goto(pathToFileURL(join(audit.cwd, 'audit-results', 'report.html')).href);
    await tab.$$eval('details', (all) => all.map((each) => each.setAttribute('open', '')));
    expect(await tab.textContent('main')).toContain('</script><img src=x');
    expect(await tab.locator('img[onerror]').count()).toBe(0);
    expect(await tab.locator('.film img').count()).toBeGreaterThan(0);
    expect(await tab.locator('.cutout i').count()).toBe(2);
    const tools = { mask: (text) => text, signal: new AbortController().signal };
    expect(await scanPage(tab, {}, tools)).toEqual([]);
    await tab.getByRole('button', { name: 'duplicate' }).click();
    expect(await tab.locator('.test:visible .name').allTextContents()).toEqual(['Buy']);
    expect(trouble).toEqual([]);
  });

  test('profile names the script, with its bytes as they were transferred', () => {
    const { scripts, longTasks, diagnosis, transfer } = profileSchema.parse(profile.json);
    const script = scripts.find(({ name }) => name === 'app.js');
    expect(script.cpuMs).toBeGreaterThan(300);
    expect(script.bytes / unused.join('\n').length).toBeCloseTo(1, 1);
    expect(script.unusedBytes / script.bytes).toBeGreaterThan(0.8);
    expect(longTasks.map(({ name }) => name)).toContain('app.js');
    expect(transfer[0]).toEqual({ type: 'Script', requests: 1, bytes: script.bytes });
    expect(diagnosis.lcp.url).toBe('/hero.png');
  });

  test("every request has the config's header, and no result has", () => {
    expect(site.requests.filter(({ headers }) => headers['x-key'] !== SECRET)).toEqual([]);
    const saved = readFileSync(join(profile.cwd, 'out/lhr.json'), 'utf8');
    expect(JSON.parse(saved).categories.performance.score).toBeGreaterThan(0);
    const all = [saved, profile.stdout, audit.stdout, stored('report.json'), stored('report.html')];
    expect(all.filter((text) => text.includes(SECRET))).toEqual([]);
  });
});

test.concurrent('a site that does not answer cannot be audited, and no model is asked unbidden', async () => {
  const gone = await serveRoutes({});
  await gone.close();
  const claude = standInClaude('{}');
  const env = { PATH: claude.bin + delimiter + process.env.PATH };
  const [down, clean] = await Promise.all([
    run(['audit', gone.url, '--json']),
    run(['audit', `${site.url}/looks`, '--categories', 'accessibility', '--json'], {}, env),
  ]);
  expect([down.code, down.json.meta.errors[0].code]).toEqual([3, 'SERVER_UNREACHABLE']);
  expect([clean.code, clean.json.tests[0].accessibility.count]).toEqual([0, 0]);
  expect(claude.call()).toBeNull();
});
