// What the names on a command line mean: an address, a folder, a git ref or the working tree.

import { basename, dirname, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Project } from '../config/load.ts';
import type { SideName } from '../config/sides.ts';
import { usageError } from '../system/errors.ts';
import { isFile, isFolder } from '../system/folders.ts';
import { type Repository, repositoryOf, tryGit } from '../system/git.ts';
import { addressLabel, addressOf, hasScheme } from './addresses.ts';
import { type Plan, planSide, saysHowToServe } from './building/plan.ts';
import { commitsNamed, defaultBaseline, notFetched } from './refs.ts';

export type Target =
  | { kind: 'address'; label: string; url: string }
  | { kind: 'folder'; label: string; dir: string; page: string }
  | { kind: 'git'; label: string; plan: Plan };

export type SideNames = Partial<Record<SideName, string>>;

export const planOf = (target: Target) => (target.kind === 'git' ? target.plan : null);

const WORKING_TREE = '.';

/** Without a name, the candidate is the working tree and the baseline is where it left the base branch. */
export async function targetsOf(
  names: SideNames,
  project: Project,
  cwd: string,
): Promise<Record<SideName, Target>> {
  const candidate = await targetOf(names.candidate ?? WORKING_TREE, 'candidate', project, cwd);
  if (names.baseline !== undefined) {
    return { baseline: await targetOf(names.baseline, 'baseline', project, cwd), candidate };
  }
  const repository = await requireRepository(project);
  const head = (candidate.kind === 'git' && candidate.plan.snapshot.commit) || 'HEAD';
  const { ref, commit } = await defaultBaseline(repository, project.config.baseline, head);
  return { baseline: await gitTarget(ref, 'baseline', project, repository, commit), candidate };
}

export async function targetOf(
  name: string,
  role: SideName,
  project: Project,
  cwd: string,
): Promise<Target> {
  const text = name.trim();
  const isFileUrl = text.startsWith('file://');
  const address = isFileUrl ? null : addressOf(text);
  const asAddress =
    address && ({ kind: 'address', label: addressLabel(address), url: address.href } as const);
  if (asAddress && hasScheme(text)) return asAddress;
  if (text === WORKING_TREE && !(await isMereFolder(project))) {
    return gitTarget(text, role, project, await requireRepository(project), null);
  }

  const folder = text ? folderAt(isFileUrl ? fileURLToPath(text) : resolve(cwd, name), name) : null;
  const repository = await repositoryOf(project.root);
  const [commit] = repository && text ? await commitsNamed(repository, text) : [];
  if (repository && commit) {
    if (!folder) return gitTarget(text, role, project, repository, commit);
    throw usageError(
      'AMBIGUOUS_SIDE',
      `"${text}" is both a folder and a git ref.`,
      `Write ./${text} for the folder, or ${text}~0 for the ref.`,
    );
  }
  const target = folder ?? asAddress;
  if (target) return target;
  throw (
    (repository && !/^[./\\]/.test(text) && (await notFetched(repository, text))) ||
    usageError(
      'UNKNOWN_SIDE',
      `"${text.replace(/\?.*/, '')}" is not an address, a folder, an .html file or a git ref.`,
      'Check its spelling. A branch that is new on the remote needs `git fetch` first.',
    )
  );
}

function folderAt(path: string, label: string): Target | null {
  if (isFolder(path)) return { kind: 'folder', label, dir: path, page: '' };
  if (!/\.x?html?$/i.test(path) || !isFile(path)) return null;
  return { kind: 'folder', label, dir: dirname(path), page: encodeURIComponent(basename(path)) };
}

/** `.` where git knows nothing of it, such as inside `dist/`, can only mean the files as they are. */
async function isMereFolder({ root, config }: Project): Promise<boolean> {
  if (saysHowToServe(config.serve) || config.build.command) return false;
  const repository = await repositoryOf(root);
  if (!repository?.prefix) return !repository;
  return (await tryGit(repository.root, ['check-ignore', '--', repository.prefix])) !== null;
}

export async function requireRepository({ root }: Pick<Project, 'root'>): Promise<Repository> {
  const repository = await repositoryOf(root);
  if (repository) return repository;
  throw usageError(
    'NOT_A_REPOSITORY',
    `${root} is not in a git repository that git can read, so there is no baseline or working tree to build.`,
    'Give two addresses or folders, or run `git init` and commit. `git status` shows what git makes of the folder.',
  );
}

async function gitTarget(
  label: string,
  role: SideName,
  project: Project,
  repository: Repository,
  commit: string | null,
): Promise<Target> {
  return { kind: 'git', label, plan: await planSide({ label, role, commit }, project, repository) };
}
