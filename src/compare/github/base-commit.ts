// The commit to hold a pull request against, in a clone that may be one commit deep.
import { cannotMeasure, messageOf, usageError } from '../../system/errors.ts';
import { git, isShallow, mergeBase, resolveCommit } from '../../system/git.ts';
import type { WorkflowEvent } from './event.ts';

export async function baseCommitOf(
  { pull_request: pullRequest, merge_group: mergeGroup }: WorkflowEvent,
  cwd: string,
): Promise<string> {
  if (mergeGroup) return fetched(mergeGroup.base_sha, cwd);
  if (!pullRequest) {
    const message = 'This run has no pull request, so it has no base to compare with.';
    throw usageError('NO_BASELINE', message, 'Run on `pull_request`, or set the `baseline` input.');
  }
  // A shallow clone hides a commit's parents from all but the commit's own text.
  const [header = ''] = (await git(cwd, ['cat-file', 'commit', 'HEAD'])).split('\n\n');
  const [base, head] = header.match(/(?<=^parent )[0-9a-f]+$/gm) ?? [];
  // GitHub's trial merge. Its first parent can be newer than the base that the event names.
  if (base && head === pullRequest.head.sha) return fetched(base, cwd);

  // The branch itself is checked out. What others have merged since must not be held against it.
  const checkedOut = await git(cwd, ['rev-parse', 'HEAD']);
  if (await isShallow(cwd)) {
    await fetchFromOrigin(['--unshallow'], [pullRequest.base.sha, pullRequest.head.sha], cwd);
  }
  const tip = await fetched(pullRequest.base.sha, cwd);
  const forkPoint = await mergeBase(cwd, checkedOut, tip);
  const hasPullRequest = await mergeBase(cwd, checkedOut, pullRequest.head.sha);
  if (forkPoint && hasPullRequest === pullRequest.head.sha) return forkPoint;
  throw usageError(
    'PULL_REQUEST_NOT_CHECKED_OUT',
    'The commit that is checked out does not hold the pull request on top of its base.',
    'Run on `pull_request`, and leave `ref` out of actions/checkout.',
  );
}

async function fetched(commit: string, cwd: string): Promise<string> {
  if (await resolveCommit(cwd, commit)) return commit;
  // A depth would cut the history of a whole clone short.
  await fetchFromOrigin((await isShallow(cwd)) ? ['--depth=1'] : [], [commit], cwd);
  return commit;
}

async function fetchFromOrigin(flags: string[], commits: string[], cwd: string): Promise<void> {
  await git(cwd, ['fetch', '--no-tags', ...flags, 'origin', ...commits]).catch((error) => {
    throw cannotMeasure(
      'BASELINE_NOT_FETCHED',
      `The base of the pull request could not be fetched. ${messageOf(error)}`,
      'Give actions/checkout `fetch-depth: 2`, or `fetch-depth: 0` if you set its `ref`.',
    );
  });
}
