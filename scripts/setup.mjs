// Takes a fresh clone to a working one: packages, a build and a browser.
import { spawnSync } from 'node:child_process';
import { statSync } from 'node:fs';

function run(command) {
  const { status } = spawnSync(command, { shell: true, stdio: 'inherit' });
  if (status !== 0) process.exit(status ?? 1);
}

const changedAt = (file) => statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0;

if (changedAt('node_modules/.package-lock.json') < changedAt('package-lock.json')) {
  console.log('Installing the npm packages in package-lock.json.');
  run('npm ci --ignore-scripts');
}
run('node scripts/build.mjs');
run('node dist/cli/main.js install-browser');
