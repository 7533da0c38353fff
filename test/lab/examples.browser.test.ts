import { execFileSync } from 'node:child_process';
import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { packagePath } from '../../src/system/paths.ts';
import { CLI } from '../support/cli.ts';
import { folderWith } from '../support/folders.ts';

const readme = readFileSync(packagePath('examples/lab/README.md'), 'utf8');
const [functions, compression, prompts] = [...readme.matchAll(/```sh\n(.*?)```/gs)].map(
  (m) => m[1],
);

function runExample(script) {
  const cwd = folderWith();
  for (const name of ['examples', 'package-lock.json']) {
    symlinkSync(packagePath(name), join(cwd, name));
  }
  const env = { ...process.env, NODE: process.execPath, CLI, FORCE_COLOR: '' };
  const lines = script.replaceAll('cwv-harness ', '"$NODE" "$CLI" ');
  return execFileSync('sh', ['-ec', lines], { cwd, env, encoding: 'utf8', stdio: 'pipe' });
}

test('two implementations of a function', () => {
  expect(runExample(functions)).toMatch(/callMs .* better\n.*B wins/s);
});

test('three compression settings', () => {
  expect(runExample(compression)).toMatch(/C is a trade-off: wallTime \+.*, bytes -/);
});

test('three prompts over a case file', () => {
  expect(runExample(prompts)).toMatch(/^Winner: v2.*v3 +FAIL/s);
});
