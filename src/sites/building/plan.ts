// Everything needed to build and serve one side, settled before any work starts.

import { realpathSync } from 'node:fs';
import { resolve } from 'node:path';
import which from 'which';
import { secretsInCredentials } from '../../config/credentials.ts';
import type { Project } from '../../config/load.ts';
import type { SideName } from '../../config/sides.ts';
import type { BuildSettings, ServeSettings } from '../../config/site-settings.ts';
import { cannotMeasure, usageError } from '../../system/errors.ts';
import { type Repository, tryGit } from '../../system/git.ts';
import { detectApp } from '../detection/frameworks.ts';
import { fingerprint } from '../site.ts';
import { readEnvFile, readLocalFiles, secretsIn, type Variables } from './env-files.ts';
import { variablesThatMatter } from './environment.ts';
import { contentsOf, type Snapshot, takeSnapshot } from './snapshot.ts';

/** Plain data, so that another process can take it over. It holds secrets: never store it. */
export interface Plan {
  label: string;
  role: SideName;
  isWorkingTree: boolean;
  snapshot: Snapshot;
  build: BuildSettings;
  serve: ServeSettings;
  variables: Variables;
  localFiles: Record<string, string>;
  secrets: string[];
  /** Covers the config's variables and the Node version, on which an install also depends. */
  toolsKey: string;
  /** Covers everything that changes the build. */
  buildKey: string;
}

export function saysHowToServe(serve: Partial<ServeSettings>): boolean {
  return Boolean(serve.command || serve.static || serve.compose);
}

export async function planSide(
  { label, role, commit }: { label: string; role: SideName; commit: string | null },
  project: Project,
  repository: Repository,
): Promise<Plan> {
  const { build, serve } = await settingsOf(project);
  const [snapshot, { variables, localFiles, secrets }] = await Promise.all([
    takeSnapshot(repository, commit),
    localSettingsOf(project.root, { build, serve }, repository),
  ]);
  secrets.push(...secretsInCredentials(project.config));
  await requireApp(snapshot, label);
  const node = which.sync('node', { nothrow: true });
  const runtime = [process.version, process.arch, node && realpathSync(node)];
  const toolsKey = fingerprint(runtime, variables);
  const recipe = [build.command, build.installCommand, serve.static, serve.compose];
  return {
    ...{ label, role, snapshot, build, serve, variables, localFiles, secrets, toolsKey },
    isWorkingTree: commit === null,
    buildKey: fingerprint(
      toolsKey,
      variablesThatMatter(),
      snapshot.commit,
      contentsOf(snapshot),
      localFiles,
      recipe,
    ),
  };
}

/** What both sides get from the user's machine and not from git. */
async function localSettingsOf(
  root: string,
  { build, serve }: Pick<Plan, 'build' | 'serve'>,
  repository: Repository,
) {
  const fromFile = serve.envFile ? await readEnvFile(resolve(root, serve.envFile)) : {};
  const variables = { ...fromFile, ...serve.env };
  const localFiles = await readLocalFiles(repository, build.ignoredFiles);
  return { variables, localFiles, secrets: secretsIn(variables, localFiles) };
}

/** Names a project's folders in the cache. */
export function projectId({ root, prefix }: Repository): string {
  return fingerprint(root, prefix).slice(0, 12);
}

/** Where the config does not say how to serve, what `init` would have written fills in. */
export async function settingsOf({
  root,
  config,
}: Project): Promise<Pick<Plan, 'build' | 'serve'>> {
  if (saysHowToServe(config.serve)) return config;
  const { build, serve } = await detectApp(root);
  if (!saysHowToServe(serve)) {
    throw usageError(
      'NO_SERVE_SETTING',
      `Nothing says how to serve the app in ${root}.`,
      'Set "serve.static" (the built folder) or "serve.command" in the config. With no config yet, run `cwv-harness init` in the folder of the app.',
    );
  }
  return {
    build: {
      ...config.build,
      command: config.build.command ?? build.command,
      installCommand: config.build.installCommand ?? build.installCommand ?? null,
    },
    serve: { ...config.serve, ...serve, env: { ...serve.env, ...config.serve.env } },
  };
}

async function requireApp({ repository, tree }: Snapshot, label: string): Promise<void> {
  const { root, prefix } = repository;
  if (!prefix || (await tryGit(root, ['cat-file', '-e', `${tree}:${prefix}`])) !== null) return;
  throw cannotMeasure(
    'APP_NOT_IN_REF',
    `"${label}" has no folder ${prefix}.`,
    'Compare with a commit that has the app, and check that git does not ignore the folder.',
  );
}
