// Works out how to build and serve the app in a folder.

import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { BuildSettings, ServeSettings } from '../../config/site-settings.ts';
import { usageError } from '../../system/errors.ts';
import { isFile } from '../../system/folders.ts';
import { type AppFacts, FRAMEWORKS, type Framework } from './framework-list.ts';
import { commandIn, dependenciesOf, packageManagerOf, readManifest } from './packages.ts';
import { siblingBuilds } from './workspace.ts';

export type FrameworkName = keyof typeof FRAMEWORKS | 'static';

export interface DetectedApp {
  /** Null when it is none that we know. */
  framework: FrameworkName | null;
  title: string;
  build: Partial<BuildSettings>;
  serve: Partial<ServeSettings>;
  /** What only the user can settle. */
  todo: string[];
}

const PLAIN_FOLDERS = ['.', 'public', 'www', 'site', 'docs', 'html'];

export function factsOf(dir: string, dependencies: string[] = []): AppFacts {
  return {
    dependsOn: (name) => dependencies.includes(name),
    source(name) {
      const files = ['', '.ts', '.js', '.mjs', '.mts', '.cjs'].map((ending) =>
        join(dir, name + ending),
      );
      const file = files.find(isFile);
      return file ? readFileSync(file, 'utf8').replace(/^\s*(\/\/|\/?\*).*/gm, '') : '';
    },
  };
}

/** `forced` is a framework's name or title, as the user typed it. */
export async function detectApp(dir: string, forced?: string): Promise<DetectedApp> {
  const manifest = await readManifest(dir);
  const manager = await packageManagerOf(dir);
  const app = factsOf(dir, dependenciesOf(manifest));
  const script = (name: string) => manifest?.scripts?.[name] && commandIn(manager, 'run', name);
  // Yarn's Plug'n'Play has no node_modules, so programs must be started through Yarn.
  const program = (command: string) =>
    manager.agent === 'yarn@berry' ? `yarn ${command}` : command;

  const plainFolder = PLAIN_FOLDERS.find((folder) => existsSync(join(dir, folder, 'index.html')));
  const isPlain = plainFolder && !script('build') && !script('start');
  const names = Object.keys(FRAMEWORKS) as (keyof typeof FRAMEWORKS)[];
  const found = names.find((name) => app.dependsOn(FRAMEWORKS[name].dependency));
  const name = forced ? frameworkCalled(forced) : (found ?? (isPlain ? 'static' : null));
  if (name === 'static') {
    const [build, serve] = [{ installCommand: false } as const, { static: plainFolder ?? '.' }];
    return { framework: name, title: 'a plain folder', build, serve, todo: [] };
  }

  const framework: Framework | null = name && FRAMEWORKS[name];
  const ownBuild = script('build') || (framework && program(framework.build));
  const builds = ownBuild ? [...(await siblingBuilds(dir, manager)), ownBuild] : [];
  const serve = { ...framework?.serve(app) };
  const todo: string[] = [];
  if (serve.command) serve.command = program(serve.command);
  else if (!serve.static && script('start')) {
    serve.command = script('start');
    todo.push('Check that "serve.command" starts the production server, on the port in $PORT.');
  } else if (!serve.static) {
    todo.push(
      'Set "serve.command" to what starts the production server on {port}, or "serve.static" to the folder that the build writes.',
    );
  }
  const build = builds.length > 0 ? { command: builds.join(' && ') } : {};
  return { framework: name, title: framework?.title ?? 'no known framework', build, serve, todo };
}

function frameworkCalled(typed: string): FrameworkName {
  const plain = (text: string) => text.toLowerCase().replace(/[^a-z]/g, '');
  if (['static', 'plain'].includes(plain(typed))) return 'static';
  for (const [name, { title }] of Object.entries(FRAMEWORKS)) {
    if ([name, title].map(plain).includes(plain(typed))) return name as FrameworkName;
  }
  throw usageError(
    'UNKNOWN_FRAMEWORK',
    `There is no framework "${typed}".`,
    `Choose from: ${Object.keys(FRAMEWORKS).join(', ')}, static.`,
  );
}
