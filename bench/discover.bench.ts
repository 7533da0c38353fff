// `discover` on static sites of five templates, and `assess` on what ten times the usual looks like.
import { execFileSync } from 'node:child_process';
import { packagePath } from '../src/system/paths.ts';
import { folderWith } from '../test/support/folders.ts';
import { ARTICLE, head } from '../test/support/sites.ts';

const MENU = ['blog', 'shop', 'about'].map((name) => `<a href="/${name}/">${name}</a>`).join(' ');
const html = (content) => `${head()}<nav>${MENU}</nav><main>${content}</main></body></html>`;

function siteOf(size) {
  const files = {};
  const links = { blog: [], shop: [] };
  for (let n = 0; n < size - 4; n++) {
    const section = n % 3 ? 'blog' : 'shop';
    links[section].push(`<li><a href="/${section}/entry-${n}/">Entry ${n}</a></li>`);
    files[`site/${section}/entry-${n}/index.html`] = html(
      section === 'blog'
        ? `<article>${ARTICLE}<time>Today</time>${n % 2 ? '<ul><li>A point</li></ul>' : ''}</article>`
        : `<div class="product"><h1>Boat ${n}</h1><details><summary>Sizes</summary>S, M</details></div>`,
    );
  }
  return {
    ...files,
    'site/index.html': html(`<section class="hero">${ARTICLE}</section>`),
    'site/about/index.html': html(
      '<h1>About</h1><form><label>Mail <input type="email"></label></form>',
    ),
    'site/blog/index.html': html(
      `<h1>Blog</h1><input type="search"><ul>${links.blog.join('')}</ul>`,
    ),
    'site/shop/index.html': html(
      `<h1>Shop</h1><input type="search"><ul>${links.shop.join('')}</ul>`,
    ),
  };
}

function scenariosOf(count) {
  const text = (n) => `abTest('S${n}', { startingPath: '/${n}' }, async ({ page, annotate }) => {
    ${"annotate('add'); await page.getByRole('button', { name: 'Add' }).click();\n".repeat(10)} });`;
  return Object.fromEntries(
    Array.from({ length: count }, (_, n) => [`ab-tests/${n}.abtest.ts`, text(n)]),
  );
}

function run(files, ...args) {
  const options = { cwd: folderWith(files), encoding: 'utf8', stdio: 'pipe' };
  const startedAt = performance.now();
  const stdout = execFileSync(
    process.execPath,
    [packagePath('dist/cli/main.js'), ...args, '--json'],
    options,
  );
  return { ...JSON.parse(stdout), seconds: (performance.now() - startedAt) / 1000 };
}

export default function measure() {
  const [usual, large] = [500, 5000].map((size) => run(siteOf(size), 'discover', 'site'));
  const [few, many] = [50, 500].map((count) => run(scenariosOf(count), 'assess'));
  const written = usual.templates.filter(({ outcome }) => outcome === 'written').length;
  return [
    { name: 'discover, 500 pages', value: usual.seconds, unit: 's', atMost: 60 },
    { name: 'pages found', value: usual.pagesFound, atLeast: 500 },
    { name: 'pages opened', value: usual.pagesOpened },
    { name: 'scenarios, for 5 templates', value: written, atMost: 5 },
    { name: 'templates with a scenario', value: written, atLeast: 5 },
    { name: '5,000 pages against 500', value: large.seconds / usual.seconds, unit: '×', atMost: 3 },
    { name: 'assess, 50 scenarios', value: few.seconds, unit: 's' },
    { name: '500 scenarios against 50', value: many.seconds / few.seconds, unit: '×', atMost: 10 },
  ];
}
