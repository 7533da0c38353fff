// Ways to time a comparison, ours and Lighthouse's.
import { createServer, request } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { runLighthouse } from '../../src/browser/lighthouse/run.ts';
import { PRESET_SCREENS, withThrottling } from '../../src/config/viewports.ts';
import { standardDeviation } from '../../src/stats/summary.ts';
import { listenOnLoopback } from '../../src/system/listen.ts';
import { runCli } from '../../test/support/cli.ts';

export const SIMULATED = { throttlingMethod: 'simulate', scope: 'metrics' };
export const FULL = { throttlingMethod: 'devtools', scope: 'performance' };

export async function timed(work) {
  const startedAt = performance.now();
  return { result: await work(), seconds: (performance.now() - startedAt) / 1000 };
}

const REPORT_MEMORY = `--import=data:text/javascript,${encodeURIComponent(
  'process.on("exit", () => console.error("peak " + process.resourceUsage().maxRSS))',
)}`;

/** Runs the command, and gives the peak memory of its own process. */
export async function timedWithMemory(args) {
  const env = { NODE_OPTIONS: REPORT_MEMORY };
  const { result, seconds } = await timed(() => runCli([...args, '--json'], { env }));
  const megabytes = Number(result.stderr.match(/peak (\d+)/)[1]) / 1024;
  return { json: result.json, seconds, megabytes };
}

/** Both sides at once, each load in a process of its own. */
export async function pairedLighthouse(url, mode, rounds) {
  const viewport = withThrottling(PRESET_SCREENS.phone);
  const lcp = async () =>
    (await runLighthouse({ url, viewport, ...mode })).audits['largest-contentful-paint']
      .numericValue;
  const { result, seconds } = await timed(async () => {
    const differences = [];
    for (let round = 0; round < rounds; round++) {
      const [first, second] = await Promise.all([lcp(), lcp()]);
      differences.push(round % 2 ? first - second : second - first);
    }
    return differences;
  });
  return { roundSeconds: seconds / rounds, spreadMs: standardDeviation(result) };
}

/** A front for `origin` that holds each page back by `delayMs`. */
function delayingFront(origin, delayMs) {
  const server = createServer(async (asked, response) => {
    const { url, method, headers } = asked;
    if (delayMs && headers['sec-fetch-dest'] === 'document') await sleep(delayMs);
    const relayed = request(origin + url, { method, headers }, (answer) =>
      answer.pipe(response.writeHead(answer.statusCode, answer.headers)),
    );
    asked.pipe(relayed.on('error', () => response.destroy()));
  });
  return listenOnLoopback(server);
}

/** Runs the command on a site and its twin that answers `laterMs` later, from start to exit. */
export async function compareWithDelay({ url, path = '/', delayMs = 0 }, laterMs, flags) {
  const sides = [await delayingFront(url, delayMs), await delayingFront(url, delayMs + laterMs)];
  const urls = sides.map(({ port }) => `127.0.0.1:${port}${path}`);
  const { result, seconds } = await timed(() => runCli(['compare', ...urls, ...flags, '--json']));
  await Promise.all(sides.map(({ close }) => close()));
  if (!result.json.tests) throw new Error(result.stderr);
  return { report: result.json, test: result.json.tests[0], seconds };
}
