// Which commit a ref or the default baseline means, and what to do when this clone lacks it.
import { cannotMeasure, type HarnessError, usageError } from '../system/errors.ts';
import { isShallow, mergeBase, type Repository, resolveCommit, tryGit } from '../system/git.ts';

const USUAL_BRANCHES = ['main', 'master'];

/** The local ref first. CI checkouts often have only the remote's copy of a branch. */
export async function commitsNamed({ root }: Repository, ref: string): Promise<string[]> {
  const spellings = ref === 'HEAD' ? [ref] : [ref, `refs/remotes/origin/${ref}`];
  const commits = await Promise.all(spellings.map((spelling) => resolveCommit(root, spelling)));
  return commits.filter((commit) => commit !== null);
}

/** The remote's default branch, or else a usual one that exists. */
export async function defaultBranch(repository: Repository): Promise<string | null> {
  const remoteHead = await tryGit(repository.root, ['symbolic-ref', 'refs/remotes/origin/HEAD']);
  const named = remoteHead ? [remoteHead.replace('refs/remotes/origin/', '')] : [];
  for (const branch of [...named, ...USUAL_BRANCHES]) {
    if ((await commitsNamed(repository, branch)).length > 0) return branch;
  }
  return null;
}

/** Where `head` left the base branch, so that what others have merged since is not held against it. */
export async function defaultBaseline(
  repository: Repository,
  configured: string | undefined,
  head: string,
): Promise<{ ref: string; commit: string }> {
  const ref = configured ?? (await defaultBranch(repository)) ?? 'main';
  const tips = await commitsNamed(repository, ref);
  if (tips.length === 0) {
    throw (
      (await notFetched(repository, ref)) ??
      usageError(
        'UNKNOWN_BASELINE',
        `This repository has no commit on "${ref}" to compare with.`,
        'Name the base branch, as in `cwv-harness compare develop`, or set "baseline" in the config.',
      )
    );
  }
  const commit = await mergeBase(repository.root, head, ...tips);
  if (commit) return { ref, commit };
  throw (
    (await notFetched(repository, ref)) ??
    usageError(
      'NO_MERGE_BASE',
      `The candidate shares no history with "${ref}".`,
      'Name the baseline on the command line to compare with its latest commit.',
    )
  );
}

/** The error for a clone that was made with only part of its remote; null for a whole one. */
export async function notFetched({ root }: Repository, ref: string): Promise<HarnessError | null> {
  const shallow = await isShallow(root);
  const fetched = await tryGit(root, ['config', '--get-all', 'remote.origin.fetch']);
  if (!shallow && (fetched === null || fetched.includes('*'))) return null;
  const deepen = shallow ? ' --unshallow' : '';
  return cannotMeasure(
    'BASELINE_NOT_FETCHED',
    `This clone is ${shallow ? 'shallow' : 'of one branch'}, and lacks "${ref}" or the history back to it.`,
    `Run \`git fetch${deepen} --tags origin "+refs/heads/*:refs/remotes/origin/*"\`. In GitHub Actions, give actions/checkout \`fetch-depth: 0\`.`,
  );
}
