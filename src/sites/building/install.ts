// How a side's dependencies are installed, and when the last install still holds.
import { basename, posix } from 'node:path';
import { foldersUpToRepository } from '../../system/folders.ts';
import { gitList, tryGit } from '../../system/git.ts';
import { commandIn, packageManagerOf, readManifest } from '../detection/packages.ts';
import { fingerprint } from '../site.ts';
import { contentsOf } from './snapshot.ts';
import type { Workplace } from './steps.ts';

export interface Install extends Pick<Workplace, 'dir' | 'advice'> {
  command: string;
  /** Changes when the install must run again. */
  key: string;
  /** The project's own install scripts. They may read any source, so they run when it is skipped. */
  scripts: { command: string; dir: string }[];
}

const INSTALL_INPUT =
  /(^|\/)(package\.json|[^/]*[.-]lock(b|\.json|\.yaml)?|npm-shrinkwrap\.json|pnpm-workspace\.yaml|\.(npmrc|yarnrc(\.yml)?|pnpmfile\.[cm]js)|bunfig\.toml|Gemfile|composer\.json|requirements[^/]*\.txt|pyproject\.toml|go\.(mod|sum)|[^/]*\.(patch|prisma|tgz))$|(^|\/)\.yarn\//;
const OWN_SCRIPTS = ['postinstall', 'prepare'];

export async function installFor({ plan, dir }: Workplace): Promise<Install | null> {
  const configured = plan.build.installCommand;
  // Images install their own dependencies.
  const onlyImages = plan.serve.compose && !plan.build.command;
  if (configured === false || (configured === null && onlyImages)) return null;
  const manager = await packageManagerOf(dir);
  if (configured === null && !(await readManifest(dir))) return null;

  const command = configured ?? commandIn(manager, manager.lockDir ? 'frozen' : 'install');
  const scripts: Install['scripts'] = [];
  const runsScripts = !command.includes('--ignore-scripts');
  for (const folder of runsScripts ? foldersUpToRepository(dir).reverse() : []) {
    if (folder !== dir && folder !== manager.lockDir) continue;
    const defined = (await readManifest(folder))?.scripts ?? {};
    for (const name of OWN_SCRIPTS.filter((script) => defined[script])) {
      scripts.push({ command: commandIn(manager, 'run', name), dir: folder });
    }
  }

  const { repository, tree, submodules } = plan.snapshot;
  const named = command.split(/\s+/).map((word) => posix.join(repository.prefix, word));
  const inputs = (await gitList(repository.root, ['ls-tree', '-r', '-z', tree])).filter((entry) => {
    const path = entry.slice(entry.indexOf('\t') + 1);
    return INSTALL_INPUT.test(path) || named.includes(path);
  });
  // Only npm links a `file:` dependency. The others copy it, and the copy goes stale.
  const search = ['grep', '--quiet', '--fixed-strings', '"file:', tree, '--', '*package.json'];
  const copiesSources = manager.name !== 'npm' && (await tryGit(repository.root, search)) !== null;
  const sources = [copiesSources && tree, Object.values(submodules).map(contentsOf)];
  const npmrcs = Object.entries(plan.localFiles).filter(([path]) => basename(path) === '.npmrc');
  return {
    command,
    dir: configured ? dir : (manager.lockDir ?? dir),
    key: fingerprint(command, plan.toolsKey, inputs, sources, npmrcs),
    scripts,
    advice: configured
      ? undefined
      : {
          ifMissing: `Install ${manager.name}; \`corepack enable\` provides pnpm and yarn. If it is there, see the log for the program that is not.`,
          ifFailed: `Check that \`${commandIn(manager, 'install')}\` works on that side's files, and commit the lockfile if it changes.`,
        },
  };
}
