import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { loadProject } from '../../src/config/load.ts';
import { doctor } from '../../src/setup/doctor/doctor.ts';
import { isUnpinned } from '../../src/setup/doctor/tool-checks.ts';
import { init } from '../../src/setup/init/init.ts';
import { folderWith } from '../support/folders.ts';
import { repositoryWith } from '../support/repositories.ts';

const needing = (...names) => ({
  'package.json': {
    scripts: { build: 'x' },
    dependencies: Object.fromEntries(names.map((name) => [name, '1'])),
  },
});
const empty = (...paths) => Object.fromEntries(paths.map((path) => [path, '']));

async function configFor(files, options = {}) {
  const cwd = repositoryWith(files);
  await init(options, { cwd });
  return (await loadProject(cwd)).config;
}

const angular = (options) => ({
  ...needing('@angular/core'),
  'angular.json': {
    projects: {
      shop: {
        projectType: 'application',
        architect: { build: { builder: '@angular/build:application', options } },
      },
    },
  },
  'src/app/app.routes.ts': "[{ path: '' }, { path: 'cart' }, { path: '**' }]",
});

test.each([
  [
    'Next.js',
    {
      ...needing('next'),
      'next.config.js': "// output: 'export'",
      ...empty(
        'app/page.tsx',
        'app/(shop)/cart/page.tsx',
        'app/@modal/x/page.tsx',
        'app/login/page.tsx',
        'pages/old.tsx',
        'pages/_app.tsx',
        'pages/api/a.ts',
      ),
    },
    'next start --port {port}',
    ['/', '/cart', '/old'],
  ],
  [
    'a Next.js export',
    { ...needing('next'), 'next.config.mjs': "export default { output: 'export' }" },
    'out',
    ['/'],
  ],
  [
    'Remix',
    {
      ...needing('@remix-run/dev', '@remix-run/serve', 'vite'),
      ...empty(
        'app/routes/_index.tsx',
        'app/routes/_shop.cart.tsx',
        'app/routes/help.faq/route.tsx',
        'app/routes/feed.ts',
      ),
    },
    'remix-serve build/server/index.js',
    ['/', '/cart', '/help/faq'],
  ],
  [
    'React Router',
    {
      ...needing('@react-router/dev', '@react-router/serve', 'vite'),
      'app/routes.ts':
        "[index('h.tsx'), ...prefix('help', [route('faq', 'f.tsx')]), route('cart', 'c.tsx'), route('feed', 'feed.ts')]",
    },
    'react-router-serve build/server/index.js',
    ['/', '/cart', '/help/faq'],
  ],
  [
    'React Router with no server',
    { ...needing('@react-router/dev'), 'react-router.config.ts': '{ ssr: false }' },
    'build/client',
    ['/'],
  ],
  [
    'Nuxt',
    { ...needing('nuxt'), ...empty('app/pages/index.vue', 'app/pages/blog/index.vue') },
    'node .output/server/index.mjs',
    ['/', '/blog'],
  ],
  [
    'SvelteKit',
    {
      ...needing('@sveltejs/kit', 'vite'),
      'svelte.config.js': "import a from '@sveltejs/adapter-node'",
      ...empty('src/routes/+page.svelte', 'src/routes/feed/+server.ts'),
    },
    'node build',
    ['/'],
  ],
  [
    'Astro',
    {
      ...needing('astro'),
      ...empty('src/pages/index.astro', 'src/pages/a.md', 'src/pages/rss.xml.js'),
    },
    'astro preview --port {port}',
    ['/', '/a'],
  ],
  ['Angular', angular({}), 'dist/shop/browser', ['/', '/cart']],
  [
    'Angular with a server',
    angular({ ssr: {}, outputPath: 'out' }),
    'node out/server/server.mjs',
    ['/', '/cart'],
  ],
  [
    'Gatsby',
    { ...needing('gatsby'), ...empty('src/pages/index.js', 'src/pages/404.js') },
    'gatsby serve --port {port}',
    ['/'],
  ],
  [
    'Create React App',
    { ...needing('react-scripts'), 'src/App.js': '<Route path="/cart" /><Route path="nested" />' },
    'build',
    ['/', '/cart'],
  ],
  [
    'Vite below a base path',
    {
      ...needing('vite'),
      'vite.config.ts': "{ base: '/shop/' }",
      'public/sitemap.xml':
        '<urlset><url><loc>https://example.com/shop/p/1</loc></url><url><loc>https://example.com/shop/p/2</loc></url></urlset>',
    },
    'vite preview --port {port} --strictPort',
    ['/shop/', '/shop/p/1'],
  ],
  [
    'a plain folder',
    empty('public/index.html', 'public/about.html', 'public/docs/index.html'),
    'public',
    ['/', '/about', '/docs/'],
  ],
])('%s is served the right way, with its pages', async (_, files, served, pages) => {
  const config = await configFor(files);
  expect([config.serve.command ?? config.serve.static, config.pages]).toEqual([served, pages]);
  expect([config.baseline, config.todo]).toEqual(['main', undefined]);
});

test.each([
  ['pnpm-lock.yaml', 'pnpm run build'],
  ['yarn.lock', 'yarn run build'],
  ['bun.lock', 'bun run build'],
])('%s gives `%s`', async (lockfile, command) => {
  expect((await configFor({ ...needing('vite'), [lockfile]: '' })).build.command).toBe(command);
});

test('what only the user knows is marked', async () => {
  expect((await configFor(needing('unheard-of'))).todo).toEqual([
    expect.stringContaining('serve.command'),
  ]);
  const files = { ...needing('next'), 'app/p/[id]/page.tsx': '' };
  expect((await configFor(files)).todo).toEqual([expect.stringContaining('/p/[id]')]);
});

test('--framework overrides, by name or by title', async () => {
  expect((await configFor(needing('vite'), { framework: 'Next.js' })).serve.command).toMatch(
    /^next/,
  );
  await expect(configFor({}, { framework: 'rails' })).rejects.toMatchObject({
    code: 'UNKNOWN_FRAMEWORK',
  });
});

test('nothing is overwritten without --force, and ignore entries are added once', async () => {
  const cwd = folderWith({
    ...needing('vite'),
    'cwv.config.ts': 'mine',
    '.gitignore': 'dist\r\n/audit-results',
  });
  const read = (name) => readFileSync(join(cwd, name), 'utf8');
  await init({}, { cwd });
  expect(read('cwv.config.ts')).toBe('mine');
  await init({ force: true }, { cwd });
  expect((await loadProject(cwd)).config.serve.command).toMatch(/^vite/);
  expect(read('.gitignore')).toBe('dist\r\n/audit-results\r\ncompare-results/\r\n');
});

test('in a workspace, the packages that the app needs are built first', async () => {
  const library = (name, dependencies) => ({ name, dependencies, scripts: { build: 'x' } });
  const cwd = repositoryWith({
    ...empty('pnpm-workspace.yaml', 'pnpm-lock.yaml'),
    'apps/web/package.json': library('web', { next: '1', ui: '*' }),
    'libs/ui/package.json': library('ui', { tokens: '*' }),
    'libs/tokens/package.json': library('tokens'),
    'libs/unused/package.json': library('unused'),
  });
  await expect(init({}, { cwd })).rejects.toMatchObject({
    nextStep: expect.stringContaining('apps/web'),
  });
  expect((await init({}, { cwd: join(cwd, 'apps/web') })).config.build.command).toBe(
    'pnpm run --dir ../../libs/tokens build && pnpm run --dir ../../libs/ui build && pnpm run build',
  );
});

test.each([
  ['_npx/1a', 'cwv-harness', true],
  ['_npx/1a', 'cwv-harness@latest', true],
  ['_npx/1a', 'cwv-harness@1.2.3', false],
  ['project', 'cwv-harness', false],
])('a copy under %s, fetched as %s, is unpinned: %s', async (folder, spec, expected) => {
  const dir = folderWith({ [`${folder}/package.json`]: { _npx: { packages: [spec] } } });
  expect(await isUnpinned(join(dir, folder, 'node_modules/cwv-harness'))).toBe(expected);
});

test("doctor goes on past a failure, and words each fix for the user's package manager", async () => {
  vi.stubEnv('CHROME_PATH', 'no-such-browser');
  onTestFinished(() => vi.unstubAllEnvs());
  const cwd = folderWith({ ...needing('vite'), 'pnpm-lock.yaml': '' });
  const { ok, checks } = await doctor({}, { cwd });
  expect(ok).toBe(false);
  expect(Object.fromEntries(checks.map((check) => [check.name, check]))).toMatchObject({
    browser: { status: 'failed' },
    config: { status: 'warning', nextStep: 'Run `pnpm exec cwv-harness init`.' },
    git: { status: 'failed' },
    build: { status: 'skipped' },
  });
});
