// The cost and the noise of a round on the demo shop, for us and for paired Lighthouse.
import { readFileSync, watch } from 'node:fs';
import { join } from 'node:path';
import { isUsable, pairUp } from '../src/sampling/sample.ts';
import { indexSamples } from '../src/sampling/sample-file.ts';
import { serveFolder } from '../src/sites/hosting/static-server.ts';
import { standardDeviation } from '../src/stats/summary.ts';
import { packagePath } from '../src/system/paths.ts';
import { differencesOf, valuesOf } from '../src/verdict/metric.ts';
import { startCli } from '../test/support/cli.ts';
import { compareWithDelay, FULL, pairedLighthouse, SIMULATED } from './support/timing.ts';

const ROUNDS = 12;
const LIGHTHOUSE_ROUNDS = 6;
const SHOP = packagePath('examples/shop/before');

async function ours(url) {
  const { cwd, done } = startCli([
    'compare',
    url,
    url,
    '--quick',
    '--rounds',
    String(ROUNDS),
    '--json',
  ]);
  // Rounds are timed by their samples reaching the disk, which leaves out start-up and reports.
  const writtenAt = [];
  const watcher = watch(cwd, { recursive: true }, (_, file) => {
    if (!file?.endsWith('samples.jsonl')) return;
    const lines = readFileSync(join(cwd, file), 'utf8').split('\n').length - 1;
    while (writtenAt.length < lines) writtenAt.push(performance.now());
  });
  const { meta, tests } = (await done.finally(() => watcher.close())).json;
  const samples = await (await indexSamples(join(meta.runDir, 'samples.jsonl')))(tests[0].id);
  return {
    pageSeconds: tests[0].metrics.lcp.baseline / 1000,
    roundSeconds: (writtenAt.at(-1) - writtenAt.at(-1 - 2 * ROUNDS)) / 1000 / ROUNDS,
    spreadMs: standardDeviation(differencesOf(valuesOf(pairUp(samples).filter(isUsable), 'lcp'))),
  };
}

export default async function measure() {
  const { url, close } = await serveFolder(SHOP);
  const us = await ours(url);
  const { test, seconds } = await compareWithDelay({ url }, 300, ['--viewports', 'phone']);
  const verdictSeconds = test.metrics.lcp.verdict === 'worse' ? seconds : Infinity;
  const simulated = await pairedLighthouse(url, SIMULATED, LIGHTHOUSE_ROUNDS);
  const full = await pairedLighthouse(url, FULL, LIGHTHOUSE_ROUNDS);
  await close();

  const rowsOf = (name, { roundSeconds, spreadMs }) => [
    { name: `${name}: a round`, value: roundSeconds, unit: 's' },
    { name: `${name}: spread of LCP differences`, value: spreadMs, unit: 'ms' },
  ];
  const quicker = Math.min(simulated.roundSeconds, full.roundSeconds);
  return [
    { name: "the page's LCP", value: us.pageSeconds, unit: 's' },
    ...rowsOf('cwv-harness', us),
    ...rowsOf('Lighthouse, simulated', simulated),
    ...rowsOf('Lighthouse, full with DevTools', full),
    {
      name: 'a round beyond the LCP',
      value: us.roundSeconds - us.pageSeconds,
      unit: 's',
      atMost: 0.5,
    },
    {
      name: 'faster than simulated or full, whichever is quicker',
      value: quicker / us.roundSeconds,
      unit: '×',
      atLeast: 2,
    },
    { name: 'faster than full', value: full.roundSeconds / us.roundSeconds, unit: '×' },
    { name: 'a 300 ms regression is reported after', value: verdictSeconds, unit: 's' },
    { name: 'the same, in LCPs', value: verdictSeconds / us.pageSeconds, unit: '×', atMost: 20 },
  ];
}
