// The cost and the noise of a round on the demo shop, for us and for paired Lighthouse.
import { readFileSync, watch } from 'node:fs';
import { createServer, get } from 'node:http';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { runLighthouse } from '../src/browser/lighthouse/run.ts';
import { PRESET_SCREENS, withThrottling } from '../src/config/viewports.ts';
import { isUsable, pairUp } from '../src/sampling/sample.ts';
import { indexSamples } from '../src/sampling/sample-file.ts';
import { serveFolder } from '../src/sites/static-server.ts';
import { standardDeviation } from '../src/stats/summary.ts';
import { listenOnLoopback } from '../src/system/listen.ts';
import { packagePath } from '../src/system/paths.ts';
import { differencesOf, valuesOf } from '../src/verdict/metric.ts';
import { runCli, startCli } from '../test/support/cli.ts';

const ROUNDS = 12;
const LIGHTHOUSE_ROUNDS = 6;
const SHOP = packagePath('examples/shop/before');

async function timed(work) {
  const startedAt = performance.now();
  return { result: await work(), seconds: (performance.now() - startedAt) / 1000 };
}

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

async function pairedLighthouse(url, mode) {
  const viewport = withThrottling(PRESET_SCREENS.phone);
  const lcp = async () =>
    (await runLighthouse({ url, viewport, ...mode })).audits['largest-contentful-paint']
      .numericValue;
  const { result, seconds } = await timed(async () => {
    const differences = [];
    for (let round = 0; round < LIGHTHOUSE_ROUNDS; round++) {
      const [first, second] = await Promise.all([lcp(), lcp()]);
      differences.push(round % 2 ? first - second : second - first);
    }
    return differences;
  });
  return { roundSeconds: seconds / LIGHTHOUSE_ROUNDS, spreadMs: standardDeviation(result) };
}

/** From typing the command to its exit, with every category, where the server is 300 ms slower. */
async function timeToVerdict(url) {
  const front = (delayMs) =>
    listenOnLoopback(
      createServer(async ({ url: path, headers }, response) => {
        if (path === '/') await sleep(delayMs);
        get(url + path, { headers }, (answer) =>
          answer.pipe(response.writeHead(answer.statusCode, answer.headers)),
        );
      }),
    );
  const sides = [await front(0), await front(300)];
  const args = [
    'compare',
    ...sides.map(({ port }) => `127.0.0.1:${port}`),
    '--viewports',
    'phone',
    '--json',
  ];
  const { result, seconds } = await timed(() => runCli(args));
  await Promise.all(sides.map(({ close }) => close()));
  return result.json.tests[0].metrics.lcp.verdict === 'worse' ? seconds : Infinity;
}

export default async function measure() {
  const { url, close } = await serveFolder(SHOP);
  const us = await ours(url);
  const verdictSeconds = await timeToVerdict(url);
  const simulated = await pairedLighthouse(url, { throttlingMethod: 'simulate', scope: 'metrics' });
  const full = await pairedLighthouse(url, { throttlingMethod: 'devtools', scope: 'performance' });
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
