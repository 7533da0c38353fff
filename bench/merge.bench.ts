// The built command on 1,000 tests in 8 shards. One in ten has regressed, one in ten is noisy enough
// to take many rounds, a load has 20 requests, and each test has four pictures to carry along.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { loadDetail, SLOWER, storeShards } from '../test/ci/stored-runs.ts';
import { runCli } from '../test/support/cli.ts';

const PICTURE = Buffer.alloc(20_000);

async function timeMerge(count) {
  const pages = Array.from({ length: count }, (_, at) =>
    at % 10 === 0 ? [`/slow-${at}`, SLOWER] : [`/${at}`, { spreadMs: at % 10 === 1 ? 100 : 10 }],
  );
  const shards = await storeShards(Object.fromEntries(pages), 8, {
    detailOf: loadDetail(20),
    filesOf: (id) =>
      Object.fromEntries([1, 2, 3, 4].map((at) => [`pictures/${id}/${at}.png`, PICTURE])),
  });
  const startedAt = performance.now();
  const { code, cwd, stderr } = await runCli(['merge', ...shards.map(({ out }) => out)]);
  const seconds = (performance.now() - startedAt) / 1000;
  if (code !== 1) throw new Error(stderr);
  const { tests } = JSON.parse(readFileSync(join(cwd, 'compare-results/report.json'), 'utf8'));
  if (tests.length !== count) throw new Error(`${tests.length} of ${count} tests were merged.`);
  return seconds;
}

export default async function measure() {
  return [
    { name: 'merge 100 tests', value: await timeMerge(100), unit: 's' },
    { name: 'merge 1,000 tests', value: await timeMerge(1000), unit: 's', atMost: 10 },
  ];
}
