import { execFileSync } from 'node:child_process';
import { folderWith, writeFiles } from './folders.ts';

const IDENTITY = ['user.name=Test', 'user.email=test@example.invalid', 'commit.gpgsign=false'];

export function gitIn(dir, ...args) {
  const settings = IDENTITY.flatMap((setting) => ['-c', setting]);
  return execFileSync('git', [...settings, ...args], { cwd: dir, stdio: 'pipe' })
    .toString()
    .trimEnd();
}

/** Writes the files, commits everything and returns the commit. */
export function commit(dir, files = {}) {
  writeFiles(dir, files);
  gitIn(dir, 'add', '--all');
  gitIn(dir, 'commit', '--allow-empty', '--message', 'Change');
  return gitIn(dir, 'rev-parse', 'HEAD');
}

/** A new repository with these files committed on `main`. */
export function repositoryWith(files, dir = folderWith()) {
  gitIn(dir, 'init', '--initial-branch', 'main');
  commit(dir, files);
  return dir;
}
