// The exact files of a commit or of the working tree, and how they are laid out in a copy.
import { existsSync } from 'node:fs';
import { copyFile, mkdir, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { cannotMeasure } from '../../system/errors.ts';
import {
  git,
  gitList,
  type Repository,
  repositoryOf,
  resolveCommit,
  treeOf,
  workingTreeHash,
} from '../../system/git.ts';

export interface Snapshot {
  repository: Repository;
  /** For the working tree: the commit it stands on, if there is one yet. */
  commit: string | null;
  tree: string;
  submodules: Record<string, Snapshot>;
}

const SHA256_LENGTH = 64;

/** A null commit means the working tree, with its uncommitted and untracked changes. */
export async function takeSnapshot(
  repository: Repository,
  commit: string | null,
): Promise<Snapshot> {
  const { root } = repository;
  const tree = await (commit ? treeOf(root, commit) : workingTreeHash(repository));
  const submodules: Snapshot['submodules'] = {};
  const hasSubmodules = existsSync(join(root, '.gitmodules'));
  for (const entry of hasSubmodules ? await gitList(root, ['ls-tree', '-r', '-z', tree]) : []) {
    const [, pinned, path] = /^160000 commit (\w+)\t(.*)/s.exec(entry) ?? [];
    // One that the user has not checked out stays empty, as it is for them.
    if (!pinned || !path || !existsSync(join(root, path, '.git'))) continue;
    const inner = await repositoryOf(join(root, path));
    if (!inner || !(await resolveCommit(inner.root, pinned))) {
      throw cannotMeasure(
        'SUBMODULE_NOT_FETCHED',
        `The submodule ${path} lacks the commit ${pinned}.`,
        `Run \`git fetch origin ${pinned}\` in ${join(root, path)}.`,
      );
    }
    submodules[path] = await takeSnapshot(inner, commit && pinned);
  }
  return { repository, commit: commit ?? (await resolveCommit(root, 'HEAD')), tree, submodules };
}

/** Equal for two snapshots when their files are. */
export function contentsOf({ tree, submodules }: Snapshot): string {
  return [tree, ...Object.values(submodules).map(contentsOf)].join();
}

/** Brings `dir` to the snapshot. Only files that differ are written, so build caches stay valid. */
export async function checkOut(
  snapshot: Snapshot,
  dir: string,
  signal: AbortSignal,
): Promise<void> {
  await mkdir(dir, { recursive: true });
  await borrowHistory(snapshot, dir);
  // Reading through the user's repository applies its filters (LFS), and fills in a partial clone.
  const settings = ['sparseCheckout=false', 'splitIndex=false', 'fsmonitor=false'];
  await git(
    dir,
    [
      ...[...settings, `hooksPath=${join(dir, '.git', 'no-hooks')}`].flatMap((setting) => [
        '-c',
        `core.${setting}`,
      ]),
      ...['--git-dir', snapshot.repository.gitDir, '--work-tree', dir],
      ...['read-tree', '--reset', '-u', '--no-recurse-submodules', snapshot.tree],
    ],
    { env: { GIT_INDEX_FILE: join(dir, '.git', 'index') }, signal },
  );
  for (const [path, submodule] of Object.entries(snapshot.submodules)) {
    await checkOut(submodule, join(dir, path), signal);
  }
}

/**
 * Makes the copy a repository of its own that reads the user's objects, for builds that ask git
 * for a version. `git worktree add` would share the user's config, which install scripts write to.
 */
async function borrowHistory({ repository, commit, tree }: Snapshot, dir: string): Promise<void> {
  const own = (...path: string[]) => join(dir, '.git', ...path);
  const theirs = (name: string) => join(repository.commonDir, name);
  if (!existsSync(own())) {
    const format = tree.length === SHA256_LENGTH ? ['--object-format=sha256'] : [];
    await git(dir, ['init', '--template=', ...format], {
      env: { GIT_DEFAULT_REF_FORMAT: 'files' },
    });
  }
  await writeFile(own('objects', 'info', 'alternates'), `${theirs('objects')}\n`);
  if (existsSync(theirs('shallow'))) await copyFile(theirs('shallow'), own('shallow'));
  else await rm(own('shallow'), { force: true });
  const tags = await git(repository.root, [
    'for-each-ref',
    '--format=%(objectname) %(refname)',
    'refs/tags',
  ]);
  await writeFile(own('packed-refs'), tags && `${tags}\n`);
  if (commit) await writeFile(own('HEAD'), `${commit}\n`);
}
