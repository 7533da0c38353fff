import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'vitest';
import { BRISK, compareRoutes } from '../support/comparing.ts';
import { ARTICLE, after, busyScript, page, serveRoutes } from '../support/sites.ts';

const scenario = (steps, options = '{}') => ({
  'ab-tests/shop.abtest.ts': `import { abTest } from 'cwv-harness';
abTest('Shop', ${options}, async ({ page, annotate }): Promise<void> => {
${steps.join('\n')}
});`,
});
const press = (name) => `annotate('press ${name}'); await page.getByText('${name}').click();`;
const button = (name, ms, then = '') =>
  `<button onclick="${busyScript(ms)} this.append('!'); ${then}">${name}</button>`;
const redirect = (to) => (_, response) => void response.writeHead(302, { location: to }).end();

function allOutput({ cwd, stdout, stderr }) {
  const out = join(cwd, 'compare-results');
  const files = readdirSync(out, { recursive: true }).map((name) => join(out, name));
  return [
    stdout,
    stderr,
    ...files.filter((file) => statSync(file).isFile()).map((file) => readFileSync(file, 'utf8')),
  ].join();
}

describe.concurrent('interactions', () => {
  test.for([
    ['Slow', 'Quick'],
    ['Quick', 'Slow'],
  ])('INP is the slower of two clicks: %s, then %s', async (order, { expect }) => {
    const site = (ms) => ({ '/': page(ARTICLE + button('Slow', ms) + button('Quick', 0)) });
    const { test } = await compareRoutes(site(100), site(600), {
      files: scenario(order.map(press)),
    });
    expect(test).toMatchObject({ id: 'shop-phone', filePath: 'ab-tests/shop.abtest.ts' });
    expect(test.metrics.inp.verdict).toBe('worse');
    expect(test.metrics.inp.candidate).toBeGreaterThanOrEqual(592);
    expect(test.interaction.candidate).toMatchObject({ type: 'click', element: 'main > button' });
    expect(test.interaction.candidate.processingMs).toBeGreaterThan(550);
  });

  test('work moved from the load to the first press shows on both', async ({ expect }) => {
    const eager = { '/': page(ARTICLE + button('Go', 0), `<script>${busyScript(800)}</script>`) };
    const { test, tags } = await compareRoutes(
      eager,
      { '/': page(ARTICLE + button('Go', 800)) },
      { files: scenario([press('Go')]) },
    );
    expect([test.metrics.lcp.verdict, test.metrics.inp.verdict]).toEqual(['better', 'worse']);
    expect(tags).toEqual(['regression', 'improvement']);
  });

  test("the first page's INP and CLS survive a link; steps and measures are timed", async ({
    expect,
  }) => {
    const shift = `setTimeout(() => { document.body.style.paddingTop = '200px'; performance.measure('settled') }, 800)`;
    const site = {
      '/': page(
        `${ARTICLE}${button('Slow', 400)}<a href="/next">Next</a><script>${shift}</script>`,
      ),
      '/next': after(700, page(ARTICLE)),
    };
    const { test } = await compareRoutes(site, site, {
      files: scenario([press('Slow'), press('Next')]),
      rounds: 1,
    });
    expect(test.metrics.inp.candidate).toBeGreaterThanOrEqual(392);
    expect(test.metrics.cls.candidate).toBeGreaterThan(0.05);
    expect(test.metrics['step:press Next'].candidate).toBeGreaterThan(700);
    expect(test.metrics['measure:settled'].candidate).toBeGreaterThan(800);
  });

  test('a failing step names its side, annotation and line, with a picture', async ({ expect }) => {
    const files = scenario([press('Go'), press('Pay')]);
    const site = (more) => ({ '/': page(ARTICLE + button('Go', 0) + more) });
    const { test, tags, json } = await compareRoutes(site(button('Pay', 0)), site(''), {
      files,
      config: { loadTimeoutMs: 8000 },
    });
    const { error } = test.outcomes[0];
    expect(tags).toEqual(['broken']);
    expect(error).toMatchObject({
      side: 'candidate',
      annotation: 'press Pay',
      source: 'ab-tests/shop.abtest.ts:4',
    });
    expect(existsSync(join(json.meta.runDir, error.screenshot))).toBe(true);
  });
});

describe.concurrent('private sites', () => {
  const TOKEN = 'tok-5f2a9c01d7';
  const guarded = {
    '/': (request, response) =>
      request.headers.cookie?.includes(TOKEN)
        ? page(`<script src="/app.js"></script>${ARTICLE}`)
        : redirect('/login')(request, response),
    '/app.js': (_, response) => {
      response.setHeader('cache-control', 'max-age=3600');
      return `if (localStorage.session !== '${TOKEN}') location = '/login'; console.error(document.cookie);`;
    },
    '/login': page(
      `<input type="password" aria-label="Password"><button onclick="fetch('/session').then(() => localStorage.session = '${TOKEN}')">Enter</button>`,
    ),
    '/session': (_, response) =>
      void setTimeout(() => response.setHeader('set-cookie', `id=${TOKEN}`).end(), 1200),
  };
  const hits = (site, path) => site.requests.filter(({ url }) => url === path).length;

  test('sign-in runs once a side, hooks before each load, and every load is cold', async ({
    expect,
  }) => {
    const files = {
      ...scenario(
        [`annotate('read'); await page.getByText('Tide').click();`],
        `{ ready: '#story' }`,
      ),
      'cwv.config.ts': `export default { ...${JSON.stringify(BRISK)},
        async signIn({ page }) { await page.goto('/login'); await page.getByText('Enter').click(); },
        beforeNavigate: ({ context, baseURL }) => context.addCookies([{ name: 'consent', value: 'given-4d7e1a', url: baseURL }]),
        reset: ({ baseURL }) => fetch(baseURL + '/reset') };`,
    };
    const run = await compareRoutes(guarded, guarded, { files, rounds: 2 });
    expect(run.test.rounds).toBe(2);
    expect(['/session', '/app.js', '/reset'].map((path) => hits(run.sites[1], path))).toEqual([
      1, 3, 3,
    ]);
    expect(run.sites[1].requests.at(-1).headers.cookie).toContain('consent=given-4d7e1a');
    expect(run.test.consoleErrors.candidate.join()).toContain('id=[masked]');
    expect(allOutput(run)).not.toMatch(new RegExp(`${TOKEN}|given-4d7e1a`));
  });

  test('a state saved on another origin signs in both sides', async ({ expect }) => {
    const cookie = {
      name: 'id',
      value: TOKEN,
      domain: 'localhost',
      path: '/',
      expires: -1,
      httpOnly: false,
      secure: false,
      sameSite: 'Lax',
    };
    const origins = [
      { origin: 'http://localhost:3000', localStorage: [{ name: 'session', value: TOKEN }] },
    ];
    const files = { 'state.json': { cookies: [cookie], origins } };
    const run = await compareRoutes(guarded, guarded, {
      files,
      config: { storageState: 'state.json' },
      rounds: 1,
    });
    expect(run.test.rounds).toBe(1);
    expect(allOutput(run)).not.toContain(TOKEN);
  });

  test('a redirect to the sign-in page on both sides is no pass', async ({ expect }) => {
    const { code, stderr } = await compareRoutes(guarded, guarded);
    expect(stderr).toContain('redirected to /login');
    expect(code).toBe(3);
  });

  test('headers reach the site alone and no file; blocked requests are not made', async ({
    expect,
  }) => {
    const other = await serveRoutes({ '/font.css': '', '/moved.css': '', '/ads.js': '' });
    const links = `<link rel="stylesheet" href="${other.url}/font.css"><link rel="stylesheet" href="/away.css"><script src="${other.url}/ads.js"></script>`;
    const routes = {
      '/': ({ headers }) =>
        page(
          `${ARTICLE}<script>console.error('${headers['x-key']} ${headers.authorization}')</script>`,
          links,
        ),
      '/away.css': redirect(`${other.url}/moved.css`),
    };
    const config = {
      headers: { 'X-Key': '$PREVIEW' },
      basicAuth: { username: 'me', password: 'open sesame' },
      block: ['/ads.js'],
    };
    const run = await compareRoutes(routes, routes, {
      config,
      rounds: 1,
      env: { PREVIEW: TOKEN },
      args: ['--pages', '/?token=abcd1234'],
    });
    await other.close();
    const basic = btoa('me:open sesame');
    expect(run.sites[0].requests[0]).toMatchObject({
      url: '/?token=abcd1234',
      headers: { 'x-key': TOKEN, authorization: `Basic ${basic}` },
    });
    expect(new Set(other.requests.map(({ url }) => url))).toEqual(
      new Set(['/font.css', '/moved.css']),
    );
    for (const secret of [TOKEN, basic, 'abcd1234']) {
      expect(JSON.stringify(other.requests) + allOutput(run)).not.toContain(secret);
    }
  });
});
