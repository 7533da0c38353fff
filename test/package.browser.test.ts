import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { packagePath } from '../src/system/paths.ts';
import { BRISK } from './support/comparing.ts';
import { folderWith } from './support/folders.ts';
import { ARTICLE, page } from './support/sites.ts';

/** Unpacks the tarball beside its declared dependencies and no others, with no registry. */
function installPacked(app) {
  const run = (command, cwd) => execFileSync(command, { cwd, shell: true, encoding: 'utf8' });
  const files = run(
    `npm pack --ignore-scripts --silent --pack-destination "${app}"`,
    packagePath(),
  );
  const home = join(app, 'node_modules/cwv-harness');
  mkdirSync(home, { recursive: true });
  run(`tar -xzf "${join(app, files.trim().split('\n').at(-1))}" --strip-components 1`, home);
  const manifest = JSON.parse(readFileSync(join(home, 'package.json'), 'utf8'));
  for (const name of Object.keys(manifest.dependencies)) {
    mkdirSync(dirname(join(app, 'node_modules', name)), { recursive: true });
    symlinkSync(packagePath('node_modules', name), join(app, 'node_modules', name), 'junction');
  }
  return join(home, manifest.bin['cwv-harness']);
}

test('the packed package compares two folders, as a command and as a library', () => {
  const app = folderWith({
    'site/index.html': page(ARTICLE),
    'cwv.config.json': BRISK,
    'use.mjs': `import { compare } from 'cwv-harness';
      import { createRequire } from 'node:module';
      const schema = createRequire(import.meta.url)('cwv-harness/schemas/report.schema.json');
      const report = await compare({ baseline: 'site', candidate: 'site', rounds: 1, quick: true });
      console.log(JSON.stringify({ required: schema.required, report }));`,
  });
  const node = (...args) =>
    JSON.parse(execFileSync(process.execPath, args, { cwd: app, stdio: 'pipe' }));

  const { tests } = node(installPacked(app), 'compare', 'site', 'site', '--rounds', '1', '--json');
  expect(tests[0].outcomes.map(({ stage, kind }) => `${stage} ${kind}`)).toEqual([
    'perf ok',
    'visreg ok',
    'accessibility ok',
  ]);
  const { required, report } = node('use.mjs');
  expect(Object.keys(report)).toEqual(required);
  expect(report.tests[0].metrics.lcp.candidate).toBeGreaterThan(0);
});
