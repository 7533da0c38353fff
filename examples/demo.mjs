// Compares two builds of a small shop. The second lazy-loads its hero image, which delays it.
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';

const args = 'compare examples/shop/before examples/shop/after --viewports phone'.split(' ');
console.log(`\n$ cwv-harness ${args.join(' ')}\n`);
const { status } = spawnSync(process.execPath, ['dist/cli/main.js', ...args], { stdio: 'inherit' });

const report = status === 1 && JSON.parse(readFileSync('compare-results/report.json', 'utf8'));
if (report && report.tests[0].metrics.lcp?.verdict === 'worse') {
  console.log('\nThe demo found its regression. In CI, that run would have failed the build.');
} else {
  console.error('\nThe demo should have found a slower LCP, and did not.');
  process.exitCode = 1;
}
