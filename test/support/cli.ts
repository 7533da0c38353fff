import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { packagePath } from '../../src/system/paths.ts';
import { folderWith } from './folders.ts';

export const CLI = packagePath('dist/cli/main.js');

/** Starts the built command. `done` gives its exit code, its output and, with --json, its JSON. */
export function startCli(args, { cwd = folderWith(), env = {} } = {}) {
  const child = spawn(process.execPath, [CLI, ...args], {
    cwd,
    env: { ...process.env, FORCE_COLOR: '', ...env },
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  const output = { stdout: '', stderr: '' };
  for (const stream of ['stdout', 'stderr']) {
    child[stream].setEncoding('utf8').on('data', (text) => {
      output[stream] += text;
    });
  }
  const done = once(child, 'close').then(([code]) => ({
    code,
    cwd,
    ...output,
    json: args.includes('--json') && output.stdout ? JSON.parse(output.stdout) : undefined,
  }));
  return { child, cwd, output, done };
}

export const runCli = (args, options) => startCli(args, options).done;
