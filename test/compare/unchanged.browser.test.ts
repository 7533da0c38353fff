import { expect, test } from 'vitest';
import { startComparing } from '../support/comparing.ts';
import { folderWith } from '../support/folders.ts';
import { ARTICLE, page } from '../support/sites.ts';

const site = (changed) => ({
  'index.html': page(`${ARTICLE}<script src="/app.js"></script>`),
  'app.js': `navigator.sendBeacon('/seen')`,
  'lazy.html': page(`${ARTICLE}<script>setTimeout(() => import('/late.js'), 1200)</script>`),
  'late.js': `// ${changed}`,
  'worker.html': page(`${ARTICLE}<script>new Worker('/worker.js')</script>`),
  'worker.js': `importScripts('/inner.js')`,
  'inner.js': `// ${changed}`,
  'writes.html': page(`${ARTICLE}<script>fetch('/cart', { method: 'POST' })</script>`),
});

test('only a page whose every request is answered alike goes without rounds', async () => {
  const scenario = `import { abTest } from 'cwv-harness';
    abTest('Flag', { startingPath: '/' }, async ({ page, side }) => { await page.evaluate((name) => name, side); });`;
  const sides = ['old', 'new'].map((changed) => folderWith(site(changed)));
  const { child, done } = startComparing(sides, {
    config: { pages: ['/', '/lazy', '/worker', '/writes'] },
    files: { 'ab-tests/flag.abtest.ts': scenario },
    rounds: null,
  });
  // By then every test has been sorted, and the rounds of the rest are of no interest here.
  child.stderr.on('data', (text) => text.includes('reads `side`') && child.kill('SIGINT'));
  const { json, stderr } = await done;

  expect(json.tests.filter(({ unchanged }) => unchanged)).toMatchObject([
    {
      name: '/',
      chips: [{ tag: 'no difference' }],
      rounds: 0,
      unchanged: { requests: 2 },
      metrics: { lcp: { verdict: 'same', delta: null } },
    },
  ]);
  expect(stderr).toContain('/late.js differs in its content');
  expect(stderr).toContain('/inner.js differs in its content');
  expect(stderr).toContain('/cart may write');
  expect(stderr).toContain('reads `side`');
});
