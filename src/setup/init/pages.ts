// Chooses the pages that a new config starts with.

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { stringSetting } from '../../sites/detection/framework-list.ts';
import { type DetectedApp, factsOf } from '../../sites/detection/frameworks.ts';
import { parseSitemap } from '../../sites/published/sitemap.ts';
import { isFile } from '../../system/folders.ts';
import { routesOf } from './routes.ts';

/** Each page adds to every run's time, so a few of different kinds are enough to start with. */
const MOST_PAGES = 4;
const PARAMETER = /[[\]:$*{}?]/;
/** Error pages, and those that need an account or change something when they are opened. */
const NOT_FOR_VISITORS =
  /^\/(404|500|api|admin|account|dashboard|settings|auth|(log|sign)-?(in|out|up))(\/|$)/i;

export function proposePages(dir: string, app: DetectedApp): { pages: string[]; todo: string[] } {
  const folder = app.framework === 'static' ? join(dir, app.serve.static ?? '.') : dir;
  const routes = routesOf(app.framework, folder).filter((route) => !NOT_FOR_VISITORS.test(route));
  const base = basePathOf(dir);
  const mapped = sitemapPaths(folder)
    .map((path) => (path.startsWith(`${base}/`) ? path.slice(base.length) : path))
    .filter((path) => !NOT_FOR_VISITORS.test(path));
  const known = [...routes.filter((route) => !PARAMETER.test(route)).sort(), ...mapped];
  // An app whose routes all have a parameter, such as a language, usually still answers at its root.
  const hasHome =
    known.length === 0 || known.includes('/') || /^(vite|cra|angular)$/.test(app.framework ?? '');

  const sectionOf = (path: string) => path.split('/')[1];
  const depthOf = (path: string) => path.split('/').filter(Boolean).length;
  const bySection = new Map<string | undefined, string>();
  for (const path of [...(hasHome ? ['/'] : []), ...known].sort(
    (a, b) => depthOf(a) - depthOf(b),
  )) {
    if (!bySection.has(sectionOf(path))) bySection.set(sectionOf(path), path);
  }
  const pages = [...bySection.values()].slice(0, MOST_PAGES).map((path) => base + path);
  const open = routes.filter((route) => PARAMETER.test(route) && !route.includes('*')).slice(0, 3);
  const todo =
    open.length > 0
      ? [`To measure ${open.join(' or ')}, add a real address of it to "pages".`]
      : [];
  return { pages, todo };
}

function sitemapPaths(dir: string): string[] {
  return ['sitemap.xml', 'public/sitemap.xml', 'static/sitemap.xml']
    .map((name) => join(dir, name))
    .filter(isFile)
    .flatMap((file) => parseSitemap(readFileSync(file, 'utf8'))?.pages ?? [])
    .map((path) => path.replace(/\?.*/, ''))
    .filter((path) => !/\.(xml|gz|pdf)$/.test(path));
}

/** Where the app is mounted, such as `/shop`. Empty at the root. */
function basePathOf(dir: string): string {
  const { source } = factsOf(dir);
  const settings = [
    ['next.config', 'basePath'],
    ['react-router.config', 'basename'],
    ['astro.config', 'base'],
    ['svelte.config', 'base'],
    ['vite.config', 'base'],
  ] as const;
  const base = settings.map(([file, name]) => stringSetting(source(file), name)).find(Boolean);
  return base && /^\/[\w/.-]*$/.test(base) ? base.replace(/\/$/, '') : '';
}
