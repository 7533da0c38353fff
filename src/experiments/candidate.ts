// Exactly which files a trial measured.
import type { Project } from '../config/load.ts';
import { contentsOf, type Snapshot } from '../sites/building/snapshot.ts';
import { targetOf } from '../sites/targets.ts';
import { type HarnessError, usageError } from '../system/errors.ts';
import { gitList } from '../system/git.ts';
import { shortHash } from '../system/ledger/lines.ts';
import type { TrialEntry } from './record/trial-ledger.ts';

export type Candidate = TrialEntry['candidate'];

export async function candidateOf(snapshot: Snapshot): Promise<Candidate> {
  const { repository, commit, tree, submodules } = snapshot;
  const entries = await gitList(repository.root, ['ls-tree', '-r', '-z', tree]);
  const site = entries.filter((entry) => !entry.includes(`\t${repository.prefix}harness/`));
  const source = shortHash([...site, ...Object.values(submodules).map(contentsOf)].join('\0'));
  return { commit, tree, source };
}

/** `name` is a git ref, or `.` for the working tree. Nothing is built. */
export async function candidateNamed(name: string, project: Project, cwd: string) {
  const target = await targetOf(name, 'candidate', project, cwd);
  if (target.kind !== 'git') throw notFromGit(target.label);
  return candidateOf(target.plan.snapshot);
}

export function notFromGit(name: string): HarnessError {
  return usageError(
    'NOT_FROM_GIT',
    `"${name}" is not a git ref or a working tree, so a trial could not record what it measured.`,
    'Give a branch, a commit or `.`. To compare addresses or folders, use `cwv-harness compare`.',
  );
}
