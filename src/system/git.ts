// Git, run with no shell and no prompts. Only `git` itself can change a branch, index or file.

import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { cp } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { cannotMeasure, HarnessError } from './errors.ts';
import { withScratchFolder } from './files.ts';

export interface Repository {
  /** The top of the working tree. */
  root: string;
  /** From there to the folder that was asked about: empty, or ending in a slash. */
  prefix: string;
  gitDir: string;
  /** Where objects and refs are. In a linked worktree it is not `gitDir`. */
  commonDir: string;
}

interface GitOptions {
  env?: Record<string, string>;
  input?: string;
  signal?: AbortSignal;
}

/** Git sets these for its hooks. Inherited, they would aim every command at the hook's repository. */
const GIT_LOCATION_VARIABLE = /^GIT_(DIR|WORK_TREE|INDEX_FILE|PREFIX|COMMON_DIR)$/;

/** Our variables, fit for a command that may run git in any folder. */
export function envForGit(): Record<string, string> {
  const kept = Object.entries(process.env).filter(([name]) => !GIT_LOCATION_VARIABLE.test(name));
  return Object.fromEntries(kept) as Record<string, string>;
}

/** Never part of a site, even where nobody has told git to ignore them. */
const NOT_SOURCE = ['node_modules', 'compare-results', 'audit-results'];

/** Returns stdout without its last line break. Throws `GIT_FAILED` with git's own words. */
export function git(cwd: string, args: string[], options: GitOptions = {}): Promise<string> {
  const env = {
    ...envForGit(),
    GIT_TERMINAL_PROMPT: '0',
    GIT_OPTIONAL_LOCKS: '0',
    ...options.env,
  };
  return new Promise((succeed, fail) => {
    const settings = { cwd, env, signal: options.signal, maxBuffer: 2 ** 29, windowsHide: true };
    const child = execFile('git', args, settings, (error, stdout, stderr) => {
      if (!error) return succeed(stdout.replace(/\n$/, ''));
      if (options.signal?.aborted) return fail(error);
      const cause = stderr.trim() || error.message;
      const nextStep =
        error.code === 'ENOENT' ? 'Install git.' : 'Fix what git reports, then run again.';
      fail(cannotMeasure('GIT_FAILED', `git failed in ${cwd}: ${cause}`, nextStep));
    });
    child.stdin?.on('error', () => {}).end(options.input);
  });
}

/** As `git`, for questions where failure means no. */
export function tryGit(cwd: string, args: string[], options?: GitOptions): Promise<string | null> {
  return git(cwd, args, options).catch((error) => {
    if (error instanceof HarnessError) return null;
    throw error;
  });
}

/** The entries of a listing. Pass `-z` among the arguments, so that any file name survives. */
export async function gitList(cwd: string, args: string[]): Promise<string[]> {
  return (await git(cwd, args)).split('\0').filter(Boolean);
}

/** Null outside a working tree. */
export async function repositoryOf(dir: string): Promise<Repository | null> {
  const questions = ['--show-toplevel', '--show-prefix', '--absolute-git-dir', '--git-common-dir'];
  const answers = await tryGit(dir, ['rev-parse', ...questions]);
  if (answers === null) return null;
  const [root = '', prefix = '', gitDir = '', commonDir = ''] = answers.split('\n');
  return { root: resolve(root), prefix, gitDir, commonDir: resolve(root, prefix, commonDir) };
}

/** The commit that a branch, tag or other revision names, or null. */
export async function resolveCommit(cwd: string, ref: string): Promise<string | null> {
  if (ref.startsWith('-')) return null;
  return tryGit(cwd, ['rev-parse', '--verify', '--quiet', `${ref}^{commit}`]);
}

export async function isShallow(cwd: string): Promise<boolean> {
  return (await git(cwd, ['rev-parse', '--is-shallow-repository'])) === 'true';
}

export function treeOf(cwd: string, commit: string): Promise<string> {
  return git(cwd, ['rev-parse', '--verify', `${commit}^{tree}`]);
}

/** The newest commit that `commit` shares with any of the others. Null if none is in this clone. */
export function mergeBase(cwd: string, commit: string, ...others: string[]) {
  return tryGit(cwd, ['merge-base', '--end-of-options', commit, ...others]);
}

/**
 * The hash of the tree that `git add -A` and a commit would record now. It works on a copy of the
 * index, and adds only unreferenced objects, which git collects in time.
 * `exclude` has files or folders, from the root, whose changes are left out.
 */
export function workingTreeHash(repository: Repository, exclude: string[] = []): Promise<string> {
  return withScratchFolder(async (scratch) => {
    const env = { GIT_INDEX_FILE: join(scratch, 'index') };
    const index = join(repository.gitDir, 'index');
    const settings = ['-c', 'core.splitIndex=false', '-c', 'core.safecrlf=false'];
    const run = (...args: string[]) => git(repository.root, [...settings, ...args], { env });
    // Git reads again only files as new as the index, so the copy must keep the index's time.
    if (existsSync(index)) await cp(index, env.GIT_INDEX_FILE, { preserveTimestamps: true });
    // Git refuses a plain path to an ignored file, even to exclude it, but takes any pattern.
    const patterns = [
      ...NOT_SOURCE.map((name) => `**/${name}/**`),
      ...exclude.map(literalGlob).flatMap((path) => [path, `${path}/**`]),
    ];
    await run('add', '--all', '--', '.', ...patterns.map((glob) => `:(exclude,glob)${glob}`));
    return run('write-tree');
  });
}

function literalGlob(path: string): string {
  return path.replace(/\/$/, '').replace(/^.|[*?[\\]/gu, '\\$&');
}
