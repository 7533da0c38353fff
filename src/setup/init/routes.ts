// Reads an app's routes off its files, by each framework's conventions. No code of the app is run.

import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { type FrameworkName, factsOf } from '../../sites/detection/frameworks.ts';
import { isFolder } from '../../system/folders.ts';

/** Deeper routes would not be among the few that are proposed. */
const MAX_DEPTH = 5;
const PAGE_FILE = /\.([jt]sx?|vue|astro|mdx?|html)$/;

/** Paths from `dir`, with forward slashes. */
function filesUnder(dir: string, depth = MAX_DEPTH): string[] {
  if (depth === 0 || !isFolder(dir)) return [];
  return readdirSync(dir, { withFileTypes: true })
    .filter(({ name }) => !/^(\.|node_modules$|\w+-results$)|\.(test|spec|d)\./.test(name))
    .flatMap((entry) =>
      entry.isDirectory()
        ? filesUnder(join(dir, entry.name), depth - 1).map((file) => `${entry.name}/${file}`)
        : entry.name,
    );
}

const filesIn = (app: string, ...folders: string[]) =>
  folders.flatMap((folder) => filesUnder(join(app, folder)));
const routeOf = (segments: string[]) => `/${segments.filter(Boolean).join('/')}`;

/** A file for each page. `endpoints` are files that look like pages and are not. */
function byFile(files: string[], endpoints = /^api\//): string[] {
  return files
    .filter((file) => PAGE_FILE.test(file) && !endpoints.test(file) && !/(^|\/)_/.test(file))
    .map((file) =>
      routeOf(
        file
          .replace(PAGE_FILE, '')
          .replace(/(^|\/)index$/, '')
          .split('/')
          .filter(isInAddress),
      ),
    );
}

/** A folder for each page, with a marker file in it. */
function byFolder(files: string[], marker: RegExp): string[] {
  return files
    .filter((file) => marker.test(file) && !/(^|\/)([_@]|\(\.)/.test(file))
    .map((file) => routeOf(file.split('/').slice(0, -1).filter(isInAddress)));
}

/** A `(group)` only sorts files. */
const isInAddress = (segment: string) => !/^\(.*\)$/.test(segment);

/** Remix's flat routes: dots are slashes, and a leading underscore hides a segment. */
function flatRoutes(app: string): string[] {
  return filesIn(app, 'app/routes')
    .filter((file) => /^[^/]+(\/route)?\.([jt]sx|mdx?)$/.test(file))
    .map((file) => file.replace(/(\/route)?\.\w+$/, '').split('.'))
    .map((parts) => parts.filter((part) => !part.startsWith('_') && isInAddress(part)))
    .map((parts) => routeOf(parts.map((part) => part.replace(/_$/, ''))));
}

/** React Router's `route(path, file, children)` and `prefix(path, children)`, however they nest. */
function configuredRoutes(source: string): string[] {
  const open: string[] = [];
  const routes: string[] = [];
  for (const [token, call, path = '', file = ''] of source.matchAll(
    /\b(route|prefix|index)\(\s*["'`]([^"'`]*)["'`](?:\s*,\s*["'`]([^"'`]*)["'`])?|[()]/g,
  )) {
    if (token === ')') open.pop();
    else open.push(call === 'index' ? '' : path);
    // A route in a .ts file has no component: it answers with data.
    if (call === 'index' || /x$/.test(file))
      routes.push(routeOf(open.flatMap((part) => part.split('/'))));
  }
  return routes;
}

/** The absolute paths that a client-side router is given. Relative ones depend on their nesting. */
function routerPaths(app: string, isFlatList = false): string[] {
  const src = factsOf(join(app, 'src'));
  return filesIn(app, 'src')
    .filter((file) =>
      /(^|\/)(App|main|app[.-]rout[\w.]+|router|routes|(router|routes)\/index)\.[jt]sx?$/.test(
        file,
      ),
    )
    .map((file) => src.source(file))
    .flatMap((source) => {
      const paths = [...source.matchAll(/\bpath\s*[:=]\s*["']([^"']*)["']/g)].map(
        ([, path = '']) => path,
      );
      const areTopLevel = isFlatList && !source.includes('children');
      return paths
        .filter((path) => areTopLevel || path.startsWith('/'))
        .map((path) => routeOf(path.split('/')));
    });
}

const READERS: Record<FrameworkName, (app: string) => string[]> = {
  next: (app) => [
    ...byFolder(filesIn(app, 'app', 'src/app'), /(^|\/)page\.\w+$/),
    ...byFile(filesIn(app, 'pages', 'src/pages')),
  ],
  remix: flatRoutes,
  'react-router': (app) => {
    const source = factsOf(app).source('app/routes');
    return [...configuredRoutes(source), ...(source.includes('flatRoutes') ? flatRoutes(app) : [])];
  },
  nuxt: (app) => byFile(filesIn(app, 'pages', 'app/pages'), /\.[jt]s$/),
  sveltekit: (app) => byFolder(filesIn(app, 'src/routes'), /\+page(@.*)?\.svelte$/),
  astro: (app) => byFile(filesIn(app, 'src/pages'), /\.[jt]s$/),
  gatsby: (app) => byFile(filesIn(app, 'src/pages')),
  angular: (app) => routerPaths(app, true),
  cra: (app) => routerPaths(app),
  vite: (app) => routerPaths(app),
  static: (folder) =>
    filesUnder(folder)
      .filter((file) => file.endsWith('.html'))
      .map((file) => `/${file}`.replace(/(\/)index\.html$|\.html$/, '$1')),
};

/** Routes as the framework spells them, with their parameters. For a plain site, `dir` is its folder. */
export function routesOf(framework: FrameworkName | null, dir: string): string[] {
  return framework ? READERS[framework](dir) : [];
}
