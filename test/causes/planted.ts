// Pairs of sites that differ in one known way. Every file name has a hash that differs by side.
import { createHash, randomBytes } from 'node:crypto';
import { withCleanup } from '../../src/system/cleanup.ts';
import { runCli } from '../support/cli.ts';
import { folderWith } from '../support/folders.ts';
import {
  ARTICLE,
  after,
  busyScript,
  HERO,
  heroImage,
  PLANTED,
  page,
  serveRoutes,
} from '../support/sites.ts';

const padding = (kilobytes) => `/*${randomBytes(kilobytes * 512).toString('hex')}*/`;

/** Files that both sides have, to be mistaken for the cause. */
const BYSTANDERS = {
  '/site.css': `body { font-family: sans-serif } ${padding(2)}`,
  '/menu.js': padding(3),
  '/logo.png': heroImage(1),
};

const withPage = (body, head = '', files = {}) => ({
  ...BYSTANDERS,
  '/': page(
    `<img src="/logo.png" width="40" height="30" alt="">${body}`,
    `<link rel="stylesheet" href="/site.css"><script defer src="/menu.js"></script>${head}`,
  ),
  ...files,
});

const withWidget = (code) =>
  withPage(ARTICLE, '<script defer src="/widget.js"></script>', { '/widget.js': code });

// Not a real font: its text stays hidden until it has arrived, which is all that is needed.
const withFont = (delayMs) =>
  withPage(
    ARTICLE,
    '<style>@font-face { font-family: Brand; src: url("/brand.woff2"); font-display: block } p { font-family: Brand }</style>',
    { '/brand.woff2': after(delayMs, randomBytes(8000)) },
  );

const withPhoto = (size) =>
  withPage(`<img src="/photo.png" ${size} alt="">${ARTICLE.repeat(2)}`, '', {
    '/photo.png': after(300, heroImage(10)),
  });

const withButton = (ms) =>
  withPage(`${ARTICLE}<button id="buy">Buy</button>`, '<script defer src="/cart.js"></script>', {
    '/cart.js': `buy.onclick = () => { ${busyScript(ms)} buy.textContent = 'Bought'; };`,
  });

const withVendor = (attributes) =>
  withPage(ARTICLE, `<script ${attributes} src="/vendor.js"></script>`, {
    '/vendor.js': padding(60),
  });

const withHero = (body, head, files) =>
  withPage(body, head, { '/hero.png': heroImage(50), ...files });

const drawnBy = (code) =>
  withPage('Loading', '<script type="module" src="/app.js"></script>', {
    '/app.js': `${code}; document.querySelector('main').innerHTML = ${JSON.stringify(ARTICLE)};`,
    '/api/tides.json': (request) => after(Number(request.url.split('=')[1]), '{}')(),
  });

const cause = (metric, kind, subject) => ({ metric, kind, ...(subject && { subject }) });
const five = (name, expected) => ({ [name]: { routes: PLANTED[name].routes, expected } });

export const TEN_CAUSES = {
  ...five('slow server', cause('lcp', 'first-byte')),
  ...five('paused stream', cause('lcp', 'document-stream')),
  ...five('larger hero', cause('lcp', 'request-size', 'hero.png')),
  ...five('longer import chain', cause('lcp', 'request-chain', '4.js')),
  ...five('later timer', cause('lcp', 'idle')),
  'blocking stylesheet': {
    routes: [
      withPage(ARTICLE),
      withPage(ARTICLE, '<link rel="stylesheet" href="/theme.css">', { '/theme.css': padding(60) }),
    ],
    expected: cause('lcp', 'render-blocking', 'theme.css'),
  },
  'heavy script': {
    routes: [0, 300].map((ms) => withWidget(`setTimeout(() => ${busyScript(ms)}, 200)`)),
    expected: cause('tbt', 'script-time', 'widget.js'),
  },
  'late font': {
    routes: [withFont(0), withFont(500)],
    expected: cause('lcp', 'request-wait', 'brand.woff2'),
  },
  'unsized image': {
    routes: [withPhoto('width="400" height="300"'), withPhoto('')],
    expected: cause('cls', 'shift-after-request', 'photo.png'),
  },
  'slow handler': {
    routes: [withButton(20), withButton(320)],
    clicks: '#buy',
    expected: cause('inp', 'interaction-handler', 'button#buy'),
  },
};

export const MORE_CAUSES = {
  'script loses defer': {
    routes: [withVendor('defer'), withVendor('')],
    expected: cause('lcp', 'render-blocking', 'vendor.js'),
  },
  'hero found by script': {
    routes: [
      withHero(HERO),
      withHero('', '<script defer src="/gallery.js"></script>', {
        '/gallery.js': `document.querySelector('main').innerHTML = '${HERO}';`,
      }),
    ],
    expected: cause('lcp', 'request-chain', 'hero.png'),
  },
  'competing download': {
    routes: [
      withHero(HERO),
      withHero(HERO, '<link rel="preload" as="script" href="/editor.js">', {
        '/editor.js': padding(150),
      }),
    ],
    expected: cause('lcp', 'bandwidth', 'editor.js'),
  },
  'larger bundle': {
    routes: [drawnBy(padding(20)), drawnBy(padding(100))],
    expected: cause('lcp', 'request-size', 'app.js'),
  },
  'slow API': {
    routes: [0, 400].map((ms) => drawnBy(`await fetch('/api/tides.json?wait=${ms}')`)),
    expected: cause('lcp', 'request-wait', 'tides.json'),
  },
  'slow start-up': {
    routes: [drawnBy(''), drawnBy(busyScript(400))],
    expected: cause('lcp', 'script-time', 'app.js'),
  },
};

/** Renames each file as a bundler would: `/hero.png` becomes `/assets/hero-B4x_k9Qz.png`. */
function bundled(routes, side) {
  const hashed = (text) =>
    text.replace(/\/(\w+)\.(js|css|png|woff2)\b/g, (path, name, extension) => {
      const hash = createHash('sha256').update(`${side}${path}`).digest('base64url').slice(0, 8);
      return `/assets/${name}-${hash}.${extension}`;
    });
  return Object.fromEntries(
    Object.entries(routes).map(([path, body]) => [
      hashed(path),
      typeof body === 'string' ? hashed(body) : body,
    ]),
  );
}

/** The report that the built command gives. */
export function comparePlanted({ routes, clicks }) {
  const scenario = `import { abTest } from 'cwv-harness';
    abTest('Buy', { startingPath: '/' }, ({ page }) => page.click('${clicks}'));`;
  const cwd = folderWith(clicks ? { 'ab-tests/buy.abtest.ts': scenario } : {});
  return withCleanup(async (defer) => {
    const sites = await Promise.all(routes.map((each, side) => serveRoutes(bundled(each, side))));
    for (const { close } of sites) defer(close);
    const args = ['compare', ...sites.map(({ url }) => url), '--quick', '--json'];
    return (await runCli(args, { cwd })).json;
  });
}
