// What real loads measure. Effects are large and bounds are floors, so that noise cannot fail them;
// `npm run bench -- accuracy` holds the sizes to 10%.

import { readFileSync } from 'node:fs';
import pMap from 'p-map';
import { describe, test } from 'vitest';
import { afterPaint } from '../support/after-paint.ts';
import { BRISK, compareRoutes } from '../support/comparing.ts';
import { ARTICLE, after, busyScript, heroImage, PLANTED, page } from '../support/sites.ts';

const plain = { '/': page(ARTICLE) };
const withScript = (script, body = ARTICLE) => ({ '/': page(`${body}<script>${script}</script>`) });
const SLOW_4G = { throttling: { phone: { cpuSlowdown: 1 } } };

// Their effects are the smallest, so only two run at a time, beside the spinner, which idles.
describe.concurrent('planted changes', () => {
  test('each is found', async ({ expect }) => {
    const find = async ([name, { trueMs, routes }]) => {
      const { test, code, stderr } = await compareRoutes(...routes, { config: SLOW_4G });
      expect(test.metrics.lcp.verdict, name).toBe('worse');
      expect(test.metrics.lcp.delta, name).toBeGreaterThan(0.7 * trueMs);
      expect(code).toBe(1);
      expect(stderr).toMatch(/FAILED: 1 perf regression\n$/);
    };
    await pMap(Object.entries(PLANTED), find, { concurrency: 2 });
  });

  test('the content behind a spinner is what is timed', async ({ expect }) => {
    const site = (ms) => ({
      ...withScript(
        `fetch('/story').then(r => r.text()).then(html => { document.body.innerHTML = html })`,
        'Loading',
      ),
      '/story': after(ms, ARTICLE),
    });
    const { test } = await compareRoutes(site(200), site(4000));
    expect(test.lcpElement).toEqual({ baseline: 'p#story', candidate: 'p#story' });
    expect(test.metrics.lcp.verdict).toBe('worse');
    expect(test.metrics.lcp.candidate).toBeGreaterThan(4000);
  });
});

describe('pages', () => {
  test.concurrent('a faster candidate is better', async ({ expect }) => {
    const { test, tags, code } = await compareRoutes({ '/': after(1000, page(ARTICLE)) }, plain);
    expect(test.metrics.lcp.verdict).toBe('better');
    expect(tags).toContain('improvement');
    expect(code).toBe(0);
  });

  test.concurrent('work that hides from test browsers, on a page that overwrites globals, is found', async ({
    expect,
  }) => {
    const isUnderTest = `navigator.webdriver || /headless|lighthouse/i.test(navigator.userAgent + navigator.userAgentData.brands.map(b => b.brand))`;
    const script = `${afterPaint(`if (!(${isUnderTest})) ${busyScript(600)}`, 100)}
      window.performance = window.JSON = window.requestIdleCallback = window.PerformanceObserver = null;`;
    const { test, sites } = await compareRoutes(plain, withScript(script));
    expect(test.metrics.tbt.verdict).toBe('worse');
    expect(test.metrics.tbt.candidate).toBeGreaterThan(500);
    expect(JSON.stringify(sites[1].requests)).not.toMatch(/headless/i);
  });

  test.concurrent('content that comes late, with nothing pending to show for it, is awaited', async ({
    expect,
  }) => {
    const pushed = (ms) =>
      withScript(
        `const poll = setInterval(() => { if (performance.now() > ${ms}) { clearInterval(poll); document.body.innerHTML = '${ARTICLE}' } }, 50)`,
        'Loading',
      );
    const { test } = await compareRoutes(pushed(50), pushed(3500), { rounds: 1 });
    expect(test.metrics.lcp.candidate).toBeGreaterThan(3500);
  });

  test.concurrent('content that a timer reveals after the quiet wait is timed', async ({
    expect,
  }) => {
    const late = withScript(
      `setTimeout(() => { document.body.innerHTML = '${ARTICLE}' }, 3500)`,
      'Loading',
    );
    const { test } = await compareRoutes(late, late, { rounds: 1 });
    expect(test.metrics.lcp.candidate).toBeGreaterThan(3500);
  });

  test.concurrent('an early shift on a phone counts, and our values are those of web-vitals', async ({
    expect,
  }) => {
    const library = readFileSync('node_modules/web-vitals/dist/web-vitals.iife.js', 'utf8');
    const shifting = (ms) =>
      withScript(`${library}; ${afterPaint(`document.body.style.paddingTop = '200px'`, ms)}
        for (const on of ['onLCP', 'onFCP', 'onCLS']) webVitals[on](m => fetch('/seen?' + m.name + '=' + m.value), { reportAllChanges: true });`);
    const early = await compareRoutes(plain, { ...shifting(100), '/seen': '' });
    expect(early.test.metrics.cls).toMatchObject({ baseline: 0, verdict: 'worse' });

    const { test, sites } = await compareRoutes(
      plain,
      { ...shifting(800), '/seen': '' },
      { rounds: 1 },
    );
    const seen = (name) =>
      Number(sites[1].requests.findLast(({ url }) => url.includes(name)).url.split('=')[1]);
    expect(test.metrics.lcp.candidate).toBeCloseTo(seen('LCP'), 0);
    expect(test.metrics.fcp.candidate).toBeCloseTo(seen('FCP'), 0);
    expect(test.metrics.cls.candidate).toBeCloseTo(seen('CLS'), 4);
  });

  test.concurrent.for([
    // The fade is held back past the sample: a repaint in mid-fade, which is chance, gives an LCP.
    [
      'fade',
      page(
        ARTICLE,
        '<style>@keyframes in { to { opacity: 1 } } main { opacity: 0; animation: in 0.3s 60s forwards; will-change: opacity }</style>',
      ),
    ],
    [
      'fills the screen',
      page('<img src="/a.png" alt="" style="position:fixed;inset:0;width:100%;height:100%">'),
    ],
  ])('LCP is missing, with a reason, where content is "%s"', async ([reason, html], { expect }) => {
    const routes = { '/': html, '/a.png': heroImage(50) };
    const { test, code } = await compareRoutes(routes, routes, { rounds: 5 });
    expect(test.metrics.lcp).toMatchObject({
      verdict: 'missing',
      candidate: null,
      reason: expect.stringContaining(reason),
    });
    expect(test.metrics.cls.verdict).toBe('same');
    expect(code).toBe(0);
  });

  test.concurrent('every sample is cold, counts bytes and errors, and sends no analytics', async ({
    expect,
  }) => {
    const routes = {
      '/': page(ARTICLE, '<script src="/app.js"></script>'),
      '/app.js': (_, response) => {
        response.setHeader('cache-control', 'max-age=3600');
        return `fetch('/_vercel/insights/view'); navigator.sendBeacon('/matomo.php?x=1'); /*${'x'.repeat(50_000)}*/ throw new Error('oops')`;
      },
    };
    const { test, sites } = await compareRoutes(plain, routes, { rounds: 2, config: BRISK });
    expect(sites[1].requests.map(({ url }) => url).filter((url) => url !== '/favicon.ico')).toEqual(
      Array(3).fill(['/', '/app.js']).flat(),
    );
    expect(test.metrics.jsBytes.delta).toBeGreaterThan(50_000);
    expect(test.metrics.totalBytes.delta).toBeLessThan(52_000);
    expect(test.consoleErrors.candidate).toContain('Uncaught Error: oops');
  });
});
