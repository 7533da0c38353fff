// How each framework's production build is made and served.
import { parse } from 'jsonc-parser';
import type { ServeSettings } from '../../config/site-settings.ts';

/** What a framework may ask about the app. */
export interface AppFacts {
  dependsOn(name: string): boolean;
  /** The text of a file in the app, less its comments, under any script ending. Empty if missing. */
  source(name: string): string;
}

export interface Framework {
  title: string;
  dependency: string;
  /** Used when package.json has no `build` script. */
  build: string;
  serve(app: AppFacts): Partial<ServeSettings>;
}

const VITE_PREVIEW = { command: 'vite preview --port {port} --strictPort' };
const ON_LOOPBACK = { HOST: '127.0.0.1' };

export function stringSetting(source: string, name: string): string | undefined {
  return new RegExp(`\\b${name}["']?\\s*:\\s*["'\`]([^"'\`]+)`).exec(source)?.[1];
}

/** Remix and React Router differ only in their names. */
function routerServing(app: AppFacts, config: string, server: string, dependency: string) {
  const settings = app.source(config);
  const output = stringSetting(settings, 'buildDirectory') ?? 'build';
  if (/\bssr\s*:\s*false/.test(settings)) return { static: `${output}/client`, fallback: true };
  // Without the stock server, the app has one of its own behind `start`.
  if (!app.dependsOn(dependency)) return {};
  const entry = app.source('remix.config') ? 'index.js' : 'server/index.js';
  return { command: `${server} ${output}/${entry}`, env: ON_LOOPBACK };
}

function angularServing(app: AppFacts): Partial<ServeSettings> {
  const { projects = {} } = parse(app.source('angular.json')) ?? {};
  const name = Object.keys(projects).find((key) => projects[key].projectType === 'application');
  if (!name) return {};
  const { builder = '', options = {} } =
    (projects[name].architect ?? projects[name].targets)?.build ?? {};
  const { outputPath = `dist/${name}`, ssr, outputMode } = options;
  const {
    base,
    browser = 'browser',
    server = 'server',
  } = typeof outputPath === 'string'
    ? ({ base: outputPath } as Record<string, string>)
    : outputPath;
  if (!builder.endsWith(':application')) return { static: base, fallback: true };
  if (!ssr || outputMode === 'static') return { static: `${base}/${browser}`, fallback: true };
  const env = { NG_ALLOWED_HOSTS: 'localhost,127.0.0.1' };
  return { command: `node ${base}/${server}/server.mjs`, env };
}

const nextOutput = (app: AppFacts) => stringSetting(app.source('next.config'), 'output');

/** In the order to test them: most of the others also depend on Vite. */
export const FRAMEWORKS = {
  next: {
    title: 'Next.js',
    dependency: 'next',
    build: 'next build',
    // `next start` also serves a standalone build, from the ordinary output beside it.
    serve: (app) =>
      nextOutput(app) === 'export'
        ? { static: stringSetting(app.source('next.config'), 'distDir') ?? 'out' }
        : { command: 'next start --port {port}' },
  },
  remix: {
    title: 'Remix',
    dependency: '@remix-run/dev',
    build: 'remix vite:build',
    serve: (app) => routerServing(app, 'vite.config', 'remix-serve', '@remix-run/serve'),
  },
  'react-router': {
    title: 'React Router',
    dependency: '@react-router/dev',
    build: 'react-router build',
    serve: (app) =>
      routerServing(app, 'react-router.config', 'react-router-serve', '@react-router/serve'),
  },
  nuxt: {
    title: 'Nuxt',
    dependency: 'nuxt',
    build: 'nuxt build',
    serve: () => ({ command: 'node .output/server/index.mjs', env: ON_LOOPBACK }),
  },
  sveltekit: {
    title: 'SvelteKit',
    dependency: '@sveltejs/kit',
    build: 'vite build',
    serve(app) {
      const settings = app.source('svelte.config') + app.source('vite.config');
      if (!settings.includes('@sveltejs/adapter-node')) return VITE_PREVIEW;
      return { command: `node ${stringSetting(settings, 'out') ?? 'build'}`, env: ON_LOOPBACK };
    },
  },
  astro: {
    title: 'Astro',
    dependency: 'astro',
    build: 'astro build',
    serve(app) {
      const output = stringSetting(app.source('astro.config'), 'outDir') ?? 'dist';
      if (app.dependsOn('@astrojs/node'))
        return { command: `node ${output}/server/entry.mjs`, env: ON_LOOPBACK };
      // It would go into the background wherever it believes that an agent is running it.
      return { command: 'astro preview --port {port}', env: { ASTRO_PREVIEW_BACKGROUND: '0' } };
    },
  },
  angular: {
    title: 'Angular',
    dependency: '@angular/core',
    build: 'ng build',
    serve: angularServing,
  },
  gatsby: {
    title: 'Gatsby',
    dependency: 'gatsby',
    build: 'gatsby build',
    serve: () => ({ command: 'gatsby serve --port {port}' }),
  },
  cra: {
    title: 'Create React App',
    dependency: 'react-scripts',
    build: 'react-scripts build',
    serve: () => ({ static: 'build', fallback: true }),
  },
  vite: { title: 'Vite', dependency: 'vite', build: 'vite build', serve: () => VITE_PREVIEW },
} satisfies Record<string, Framework>;
