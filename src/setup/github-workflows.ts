// `init --github-workflows`: workflows that run the Action out of the project's own node_modules,
// so that the Action and the command are always of one release.
import { existsSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { stringify } from 'yaml';
import { loadProject } from '../config/load.ts';
import {
  commandIn,
  dependenciesOf,
  packageManagerOf,
  readManifest,
} from '../sites/detection/packages.ts';
import { usageError } from '../system/errors.ts';
import { readText } from '../system/files.ts';
import { foldersUpToRepository, portablePath } from '../system/folders.ts';
import { packagePath } from '../system/paths.ts';
import type { FileChange } from '../verdict/setup.ts';
import { type InitPlan, writeUnlessThere } from './init/steps.ts';

/** The most jobs that GitHub makes of one matrix. */
const MOST_SHARDS = 256;
/** Not on the hour, when GitHub delays or drops scheduled runs. */
const DAILY = ['schedule:', "  - cron: '17 6 * * *'"];

/** `todo` is what the user must do before the workflows can work. */
export async function writeGithubWorkflows(
  { dir, config, force }: InitPlan,
  { shards = 1 }: { shards?: number } = {},
): Promise<{ files: FileChange[]; todo: string[] }> {
  if (!Number.isInteger(shards) || shards < 1 || shards > MOST_SHARDS) {
    throw usageError(
      'BAD_OPTION',
      `There cannot be ${shards} shards.`,
      `Give 1 to ${MOST_SHARDS}.`,
    );
  }
  const folders = foldersUpToRepository(dir);
  const root = folders.at(-1) ?? dir;
  const fromRoot = (path: string) => portablePath(root, path) || '.';
  const { field, baseline = config.baseline ?? 'main' } = (await loadProject(dir)).config;
  const hasFieldSource = Boolean(field.crux ?? field.rumCommand);
  const { setup, installedAt, todo } = await installationOf(folders, fromRoot);
  // Each app of a workspace has its own workflows, artifacts and comment.
  const name = ['cwv-harness', ...(fromRoot(dir).match(/[a-z\d]+/gi) ?? [])].join('-');

  const quoted = (text: string) => stringify(text, { singleQuote: true, lineWidth: 0 }).trimEnd();
  const values: Record<string, string> = {
    name,
    dir: quoted(fromRoot(dir)),
    branch: quoted(baseline.replace(/^origin\//, '')),
    action: quoted(`./${fromRoot(installedAt)}`),
    setup: stringify(setup, { singleQuote: true, lineWidth: 0 }).trimEnd(),
    shards: `[${Array.from({ length: shards }, (_, at) => at + 1).join(', ')}]`,
    key: field.crux?.keyEnv ?? 'CRUX_API_KEY',
    // With nothing to ask, it would fail every day.
    schedule: DAILY.map((line) => (hasFieldSource ? line : `# ${line}`)).join('\n'),
  };
  const templates = {
    [`${name}.yml`]: shards > 1 ? 'compare-sharded.yml' : 'compare.yml',
    [`${name}-integrity.yml`]: 'integrity.yml',
    [`${name}-field.yml`]: 'field.yml',
  };
  const folder = join(root, '.github', 'workflows');
  await mkdir(folder, { recursive: true });
  const files: FileChange[] = [];
  for (const [file, template] of Object.entries(templates)) {
    const text = filled(
      await readText(packagePath('templates', 'github', `${template}.template`)),
      values,
    );
    files.push(await writeUnlessThere(join(folder, file), text, force));
  }
  if (!hasFieldSource) {
    todo.push(`For daily field data, set "field" and uncomment the schedule in ${name}-field.yml.`);
  }
  return { files, todo };
}

/** The steps that install the project, and where they will leave cwv-harness. */
async function installationOf(folders: string[], fromRoot: (path: string) => string) {
  const [dir = '.'] = folders;
  const manager = await packageManagerOf(dir);
  const installDir = manager.lockDir ?? dir;
  const manifests = await Promise.all(folders.map(readManifest));
  const user = folders.find((_, at) =>
    dependenciesOf(manifests[at] ?? null).includes('cwv-harness'),
  );
  const packageIn = (folder: string) => join(folder, 'node_modules', 'cwv-harness');
  // All but pnpm lift a workspace's packages to its root.
  const likelyHome = manager.name === 'pnpm' ? (user ?? dir) : installDir;
  const versionFile = folders
    .flatMap((folder) => ['.nvmrc', '.node-version'].map((file) => join(folder, file)))
    .find(existsSync);
  const node = versionFile
    ? { 'node-version-file': fromRoot(versionFile) }
    : { 'node-version': Number.parseInt(process.versions.node, 10) };
  const tool = manager.name === 'bun' ? 'bun' : 'corepack';

  const setup = [
    { uses: 'actions/setup-node@v6', with: node },
    ...(manager.name === 'npm' ? [] : [{ run: `npm install --global --force ${tool}` }]),
    {
      run: commandIn(manager, manager.lockDir ? 'frozen' : 'install'),
      'working-directory': fromRoot(installDir),
    },
  ];
  const todo = [
    !user && 'The workflows run the Action from node_modules: add cwv-harness to devDependencies.',
    existsSync(join(installDir, '.pnp.cjs')) &&
      'The workflows need node_modules: set `nodeLinker: node-modules` in .yarnrc.yml.',
  ].filter((line) => typeof line === 'string');
  const installedAt = folders.map(packageIn).find(existsSync) ?? packageIn(likelyHome);
  return { setup, installedAt, todo };
}

/** Fills in each `{{name}}`. The lines of a value keep the indentation of its first. */
function filled(template: string, values: Record<string, string>): string {
  return template.replace(/( *)\{\{(\w+)\}\}/g, (whole, gap, name) =>
    name in values ? gap + values[name]?.replaceAll('\n', `\n${gap}`) : whole,
  );
}
