import { usageError } from '../../system/errors.ts';
import { git, resolveCommit } from '../../system/git.ts';
import type { Commit } from '../../verdict/bisection.ts';

/** GOOD, then each commit up to BAD. A merge counts as one commit, as it does on a base branch. */
export async function commitsBetween(root: string, good: string, bad: string): Promise<Commit[]> {
  const [from = '', to = ''] = await Promise.all([good, bad].map((ref) => commitOf(root, ref)));
  const log = (...range: string[]) =>
    git(root, ['log', '--no-show-signature', '--format=%H %s', '--reverse', ...range, '--']);
  const later = await log('--first-parent', '--ancestry-path', `${from}..${to}`);
  if (!later) {
    throw usageError(
      'BAD_RANGE',
      `${good} is not an earlier commit on the line that leads to ${bad}.`,
      'Give the good commit first. A shallow clone needs `git fetch --unshallow`.',
    );
  }
  return [await log('-1', from), ...later.split('\n')].map((line) => {
    const [hash = '', ...words] = line.split(' ');
    return { hash, subject: words.join(' ') };
  });
}

async function commitOf(root: string, ref: string): Promise<string> {
  const commit = await resolveCommit(root, ref);
  if (commit) return commit;
  throw usageError(
    'UNKNOWN_SIDE',
    `"${ref}" is not a commit.`,
    'Check its spelling, or `git fetch`.',
  );
}
