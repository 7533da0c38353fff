// The npm packages that the real sites are made of. They are large, so they are installed once, apart
// from the project's own.
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { writeFiles } from '../../test/support/folders.ts';

export const NEXT_DEPENDENCIES = { next: '16.4.3', react: '19.3.0', 'react-dom': '19.3.0' };

const dependencies = {
  ...NEXT_DEPENDENCIES,
  compression: '1.8.1',
  express: '4.22.3',
  'prom-client': '14.2.0',
  'startbootstrap-agency': '7.0.12',
  'swagger-stats': '0.99.7',
  'swagger-ui-dist': '5.36.0',
  vitepress: '1.6.4',
};

/** Returns a folder whose `node_modules` has them. */
export function installSitePackages() {
  const dir = join(tmpdir(), 'cwv-harness-bench-sites');
  const manifest = JSON.stringify({ private: true, dependencies });
  const isInstalled =
    existsSync(join(dir, 'node_modules/.package-lock.json')) &&
    readFileSync(join(dir, 'package.json'), 'utf8') === manifest;
  if (isInstalled) return dir;
  console.error(`Installing ${Object.keys(dependencies).join(', ')} in ${dir}.`);
  writeFiles(dir, { 'package.json': manifest });
  execFileSync('npm', ['install', '--ignore-scripts'], { cwd: dir });
  return dir;
}
