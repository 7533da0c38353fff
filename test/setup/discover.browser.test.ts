import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { pagesLedger } from '../../src/experiments/held-out.ts';
import { appendRecord } from '../../src/system/ledger/ledger.ts';
import { runCli as runAlone } from '../support/cli.ts';
import { folderWith } from '../support/folders.ts';
import { ARTICLE, page, serveRoutes } from '../support/sites.ts';

// Nothing here is timed, so each run gets a home of its own and need not wait for its turn.
const runCli = (args, options) =>
  runAlone(args, { ...options, env: { CWV_HARNESS_HOME: folderWith() } });
// A slow machine must not cut the crawl short.
const discover = (url, flags, cwd) =>
  runCli(['discover', url, '--json', '--max-time', '3m', ...flags], { cwd });
const redirect = (location) => (_, response) => void response.writeHead(302, { location }).end();
const outcomes = ({ json }) =>
  Object.fromEntries(json.templates.map((each) => [each.pattern, each.steps ?? each.outcome]));

test.concurrent('a server-rendered site gets a scenario a template, and nothing on it is set off', async ({
  onTestFinished,
}) => {
  const other = await serveRoutes({});
  const post = page(
    `<a href="/">Home</a><article>${ARTICLE}<details><summary>Bob's notes</summary>None</details></article>`,
  );
  const site = await serveRoutes({
    '/': page(`<h1>Shop</h1><a href="/item">Item</a> <a href="/logout">Bye</a> <a href="/x">Sign out</a>
      <a href="/y" data-method="delete">Go</a> <a href="/pricing/">Prices</a> <a href="/old">Old</a> <a href="/away">Away</a>
      <a href="/private/a">Private</a> <form action="/buy"><button aria-expanded="false">Buy</button></form>`),
    '/robots.txt': 'User-agent: *\nDisallow: /private',
    '/sitemap.xml': `<urlset>${[1, 2].map((n) => `<url><loc>https://shop.invalid/blog/${n}</loc></url>`).join('')}</urlset>`,
    '/blog/1': post,
    '/blog/2': post,
    '/item': page(`<h1>Item</h1><a href="/">Home</a><button aria-expanded="false"
      onclick="this.ariaExpanded = true; fetch('/like', { method: 'POST' })">Like</button>`),
    '/old': redirect('/logout'),
    '/away': redirect(other.url),
  });
  onTestFinished(() => Promise.all([site.close(), other.close()]));
  const mine = "import { abTest } from 'cwv-harness';\nabTest('Item', { startingPath: '/' });\n";
  const cwd = folderWith({
    'cwv.config.json': { headers: { 'x-key': 'open-sesame' }, viewports: ['phone'] },
    'ab-tests/blog-page.abtest.ts': mine,
  });

  await appendRecord(pagesLedger({ root: cwd }), () => ({ measured: [], heldOut: ['/pricing'] }));

  const run = await discover(site.url, [], cwd);
  expect(outcomes(run)).toEqual({
    '/': 'covered',
    '/blog/*': ['expand "Bob\'s notes"'],
    '/item': [],
  });
  const asked = site.requests.map(({ url }) => url);
  expect(asked.filter((url) => /^\/(logout|x|y|buy|like|private|pricing)/.test(url))).toEqual([]);
  expect(site.requests.filter(({ headers }) => headers['x-key'] !== 'open-sesame')).toEqual([]);
  expect(other.requests).toEqual([]);
  expect(readFileSync(join(cwd, 'ab-tests/blog-page.abtest.ts'), 'utf8')).toBe(mine);
  expect((await runCli(['assess', '--json'], { cwd })).json).toMatchObject({
    scenarios: 3,
    findings: [],
  });
});

test.concurrent('a single-page app is crawled signed in, by the links that its script makes', async () => {
  const app = `const views = {
      '/': '<h1>Mail</h1><a href="/inbox">Inbox</a>',
      '/inbox': '<a href="/">Home</a><button role="tab" onclick="this.ariaSelected = true">Unread</button>',
    };
    const show = () => { document.querySelector('main').innerHTML = views[location.pathname]; };
    onpopstate = show;
    onclick = (event) => {
      if (!event.target.href) return;
      event.preventDefault();
      history.pushState(null, '', event.target.href);
      show();
    };
    if (localStorage.user) setTimeout(show, 100);`;
  const html = page('<script src="/app.js"></script>');
  const site = await serveRoutes({ '/': html, '/inbox': html, '/app.js': app });
  const cwd = folderWith({
    'cwv.config.mjs': `export default { async signIn({ page }) {
      await page.goto('/');
      await page.evaluate(() => { localStorage.user = 'somebody'; });
    } };`,
  });
  const run = await discover(site.url, ['--dry-run'], cwd).finally(site.close);
  expect(outcomes(run)).toEqual({
    '/': ['follow "Inbox"', 'go back'],
    '/inbox': ['open the "Unread" tab'],
  });
  expect(existsSync(join(run.cwd, 'ab-tests'))).toBe(false);
});

test.concurrent('a trial run finds the captures that are empty on the real page', async () => {
  const cwd = folderWith({
    'site/index.html': page(
      `${ARTICLE}<div id="ad" style="height:50px"></div><p id="tip" hidden>Tip</p>`,
    ),
    'ab-tests/a.abtest.ts': `import { abTest } from 'cwv-harness';
      abTest('A', { viewports: ['phone'], options: { visreg: { selectors: ['viewport', '#story', '#ad', '#tip', '#gone'] } } });
      abTest('B', { viewports: ['phone'], startingPath: '/gone.html' });`,
  });
  const { json } = await runCli(['assess', '--url', 'site', '--json'], { cwd });
  expect(json.findings.map(({ line, message }) => [line, message.split('On phone: ')[1]])).toEqual([
    [2, '"#ad" holds no text, picture or control.'],
    [2, '"#tip" is not visible.'],
    [2, '"#gone" matches nothing.'],
    [3, 'The server answered 404 for /gone.html.'],
  ]);
});
