// Runs the steps of action.yml as a runner would: its own scripts, expressions and conditions.
// Folders stand in for GitHub's cache and artifact stores.
import { execFile } from 'node:child_process';
import { cpSync, existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { parse } from 'yaml';
import { packagePath } from '../../src/system/paths.ts';
import { folderWith } from '../support/folders.ts';
import { commit, gitIn, repositoryWith } from '../support/repositories.ts';

export const ACTION = parse(readFileSync(packagePath('action.yml'), 'utf8'));
/** Were a shell to read it, a file named `ran` would appear. */
export const SHELL_WORDS = '$(>ran)`>ran`";>ran;"';

/** A remote with a pull request whose base has moved on, and GitHub's trial merge of the two. */
export function pullRequestOn(files, changes) {
  const remote = repositoryWith(files);
  const forkPoint = gitIn(remote, 'rev-parse', 'HEAD');
  gitIn(remote, 'config', 'uploadpack.allowAnySHA1InWant', 'true');
  gitIn(remote, 'switch', '--create', SHELL_WORDS);
  commit(remote, changes);
  const head = commit(remote);
  gitIn(remote, 'switch', 'main');
  const tip = commit(remote, { 'later.txt': 'Merged by somebody else.' });
  gitIn(remote, 'switch', '--create', 'trial');
  gitIn(remote, 'merge', '--no-ff', '--message', SHELL_WORDS, head);
  const pull_request = {
    number: 7,
    title: SHELL_WORDS,
    base: { ref: 'main', sha: forkPoint },
    head: { ref: SHELL_WORDS, sha: head },
  };
  const clone = (branch = 'trial', dir = folderWith()) => {
    gitIn(dir, 'clone', '--depth=1', '--branch', branch, `file://${remote}`, '.');
    return dir;
  };
  return { event: { pull_request }, remote, forkPoint, tip, clone };
}

const copy = (from, to) => cpSync(from, to, { recursive: true });

function copyMatching(pattern, to) {
  const wanted = new RegExp(`^${basename(pattern).replaceAll('*', '.*')}$`);
  for (const name of readdirSync(dirname(pattern)).filter((each) => wanted.test(each))) {
    copy(join(dirname(pattern), name), join(to, name));
  }
}

const STAND_INS = {
  'actions/cache/save': ({ key, path }, { cache }) => copyMatching(path, join(cache, key)),
  'actions/cache/restore'({ key, path }, { cache }) {
    if (!existsSync(join(cache, key))) return {};
    copy(join(cache, key), dirname(path));
    return { 'cache-hit': 'true' };
  },
  'actions/upload-artifact'({ name, path }, { artifacts }) {
    rmSync(join(artifacts, name), { recursive: true, force: true });
    copy(path, join(artifacts, name));
    return { 'artifact-url': `https://example.com/artifacts/${name}` };
  },
  'actions/download-artifact': ({ pattern, path }, { artifacts }) =>
    copyMatching(join(artifacts, pattern), path),
};

/** One job on a fresh runner. `stores` has the folders `cache` and `artifacts`. */
export async function runAction({ workspace, event, github, stores, inputs = {}, env = {} }) {
  const temp = folderWith({ 'event.json': event, summary: '' });
  const { GITHUB_TOKEN: token, ...api } = github.env;
  const context = {
    github: { token, action_path: env.ACTION_PATH ?? packagePath() },
    inputs: {},
    steps: {},
  };
  const lookUp = (path) => path.split('.').reduce((value, key) => value?.[key], context) ?? '';
  const fill = (text) => String(text).replace(/\$\{\{ (\S+) \}\}/g, (_, path) => lookUp(path));
  const fillAll = (values = {}) =>
    Object.fromEntries(Object.entries(values).map(([name, value]) => [name, fill(value)]));
  const holds = (condition) => {
    const [, path, value] = /^(\S+) != '(.*)'$/.exec(condition);
    return lookUp(path) !== value;
  };
  for (const [name, input] of Object.entries(ACTION.inputs)) {
    context.inputs[name] = inputs[name] ?? fill(input.default);
  }

  let [code, log] = [0, ''];
  for (const step of ACTION.runs.steps) {
    if (code !== 0 || step.if?.split(' && ').every(holds) === false) continue;
    if (step.uses) {
      const outputs = STAND_INS[step.uses.split('@')[0]](fillAll(step.with), stores);
      context.steps[step.id] = { outputs };
      continue;
    }
    const GITHUB_OUTPUT = join(folderWith({ output: '' }), 'output');
    const options = {
      cwd: resolve(workspace, fill(step['working-directory'] ?? '.')),
      env: {
        ...process.env,
        ...{ GITHUB_TOKEN: undefined, FORCE_COLOR: '', ...api, ...env, GITHUB_OUTPUT },
        GITHUB_EVENT_NAME: 'pull_request',
        GITHUB_EVENT_PATH: join(temp, 'event.json'),
        GITHUB_STEP_SUMMARY: join(temp, 'summary'),
        GITHUB_HEAD_REF: SHELL_WORDS,
        RUNNER_TEMP: temp,
        ...fillAll(step.env),
      },
    };
    await new Promise((done) =>
      execFile('bash', ['-eo', 'pipefail', '-c', fill(step.run)], options, (error, ...output) => {
        code = error?.code ?? 0;
        log += output.join('');
        done();
      }),
    );
    const lines = readFileSync(GITHUB_OUTPUT, 'utf8').matchAll(/^(.+?)=(.*)$/gm);
    context.steps[step.id] = { outputs: Object.fromEntries([...lines].map((m) => m.slice(1))) };
  }
  const outputs = Object.entries(ACTION.outputs).map(([name, { value }]) => [name, fill(value)]);
  const summary = readFileSync(join(temp, 'summary'), 'utf8');
  return { code, log, summary, outputs: Object.fromEntries(outputs) };
}
