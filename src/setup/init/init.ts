// Sets a project up, so that `compare` works with no arguments.
import { existsSync } from 'node:fs';
import { join, relative } from 'node:path';
import { loadProject } from '../../config/load.ts';
import { initHarness } from '../../experiments/scaffold.ts';
import { type DetectedApp, detectApp } from '../../sites/detection/frameworks.ts';
import { packageManagerOf } from '../../sites/detection/packages.ts';
import { workspaceMembers } from '../../sites/detection/workspace.ts';
import { defaultBranch } from '../../sites/refs.ts';
import { type RunContext, runContext } from '../../system/context.ts';
import { messageOf, usageError } from '../../system/errors.ts';
import { isWithin } from '../../system/folders.ts';
import { repositoryOf, tryGit } from '../../system/git.ts';
import type { InitResult } from '../../verdict/setup.ts';
import { writeAgentFiles } from '../agent-files.ts';
import { writeGithubWorkflows } from '../github-workflows.ts';
import { proposePages } from './pages.ts';
import { ignoreResults, writeConfig } from './steps.ts';

export interface InitOptions {
  /** Overrides what is detected. */
  framework?: string;
  force?: boolean;
  /** Whether to write skills and instructions for coding agents. The default is yes. */
  agentFiles?: boolean;
  githubWorkflows?: boolean;
  /** How many machines the workflows' comparison is spread over. */
  shards?: number;
}

export async function init(
  { framework, force = false, agentFiles = true, githubWorkflows, shards }: InitOptions = {},
  given: Partial<RunContext> = {},
): Promise<InitResult> {
  const { cwd: dir, onProgress } = runContext(given);
  const app = await detectApp(dir, framework);
  if (!framework && !isApp(dir, app)) await refuseWorkspaceRoot(dir);
  const { pages, todo: pagesTodo } = proposePages(dir, app);
  const baseline = await baseBranchOf(dir);
  const todo = [...app.todo, ...pagesTodo];
  if (!baseline) todo.unshift('Commit the app to git, then set "baseline" to its base branch.');
  const config = {
    ...(todo.length > 0 && { todo }),
    baseline,
    pages,
    build: { installCommand: null, ...app.build },
    serve: app.serve,
  };

  const files = [await writeConfig({ dir, config, force }), await ignoreResults(dir)];
  if (agentFiles) files.push(...(await writeAgentFiles({ dir, force })));
  if (githubWorkflows) {
    const workflows = await writeGithubWorkflows({ dir, config, force }, { shards });
    files.push(...workflows.files);
    for (const message of workflows.todo) onProgress({ kind: 'note', message });
  }
  const harness = await loadProject(dir).then(initHarness, (error) => ({
    files: [],
    split: undefined,
    notes: [`harness/ was not set up, because ${messageOf(error)}`],
  }));
  return {
    schemaVersion: 1,
    framework: app.framework,
    frameworkTitle: app.title,
    packageManager: (await packageManagerOf(dir)).name,
    config,
    files: [
      ...files.map(({ path, action }) => ({ path: relative(dir, path), action })),
      ...harness.files,
    ],
    split: harness.split,
    notes: harness.notes,
    todo,
  };
}

/** Libraries and workspace roots depend on Vite too, but have no page. */
function isApp(dir: string, { framework }: DetectedApp): boolean {
  return framework === 'vite' ? existsSync(join(dir, 'index.html')) : framework !== null;
}

async function refuseWorkspaceRoot(dir: string): Promise<void> {
  const apps: string[] = [];
  for (const member of await workspaceMembers(dir)) {
    const isBelow = member.dir !== dir && isWithin(dir, member.dir);
    if (isBelow && isApp(member.dir, await detectApp(member.dir)))
      apps.push(relative(dir, member.dir));
    if (apps.length === 10) break;
  }
  if (apps.length === 0) return;
  throw usageError(
    'WORKSPACE_ROOT',
    'This is a workspace, and each of its apps has a config of its own.',
    `Run \`cwv-harness init\` in the app's folder: ${apps.join(', ')}.`,
  );
}

async function baseBranchOf(dir: string): Promise<string | undefined> {
  const repository = await repositoryOf(dir);
  if (!repository) return undefined;
  const current = () => tryGit(dir, ['branch', '--show-current']);
  return (await defaultBranch(repository)) || (await current()) || undefined;
}
