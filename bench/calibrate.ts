// Error rates in a real browser: comparisons whose true answer is known, half of them beside a hog.
import { serveFolder } from '../src/sites/hosting/static-server.ts';
import { rateInterval } from '../src/stats/pass-fail.ts';
import { median, sum } from '../src/stats/summary.ts';
import { packagePath } from '../src/system/paths.ts';
import { startProcess } from '../src/system/processes/start.ts';
import { hasChip } from '../src/verdict/chips.ts';
import { beginRun, printRows } from './support/rows.ts';
import { compareWithDelay } from './support/timing.ts';

/** How many comparisons get each planted change, in ms. */
const RUNS = { 0: 60, 50: 6, 100: 10, 300: 10 };
const LEAST_FOUND = { 100: 90, 300: 100 };
/** Both sides answer this late, which brings the demo shop's LCP to about 1.5 s. */
const SERVER_MS = 150;
const FLAGS = ['--viewports', 'phone'];

/** Takes a core for 50 to 450 ms, then rests for 100 to 900 ms. */
const HOG = `(function burst() {
  for (const end = Date.now() + 50 + 400 * Math.random(); Date.now() < end; );
  setTimeout(burst, 100 + 800 * Math.random());
})()`;

/** Each kind is spread evenly over the hour, so that none has the machine's bad minutes to itself. */
function schedule() {
  return Object.entries(RUNS)
    .flatMap(([ms, count]) =>
      Array.from({ length: count }, (_, at) => ({
        plantedMs: Number(ms),
        isNoisy: at % 2 === 1,
        place: (at + 0.5) / count,
      })),
    )
    .sort((a, b) => a.place - b.place);
}

async function compareOnce(url, { plantedMs, isNoisy }) {
  const hog = isNoisy ? startProcess([process.execPath, '-e', HOG]) : undefined;
  const { report, test, seconds } = await compareWithDelay(
    { url, delayMs: SERVER_MS },
    plantedMs,
    FLAGS,
  ).finally(() => hog?.stop());
  const { lcp } = test.metrics;
  return {
    plantedMs,
    isNoisy,
    seconds,
    test,
    lcp,
    hasFailed: report.summary.exitCode !== 0,
    isCovered: lcp.interval[0] <= plantedMs && plantedMs <= lcp.interval[1],
  };
}

function rateRow(name, runs, holds, target) {
  const outcomes = runs.map((run) => Number(holds(run)));
  const { low, high } = rateInterval(outcomes, 0.05);
  const [from, to] = [low, high].map((share) => (100 * share).toFixed(1));
  return {
    name: `${name}: ${sum(outcomes)} of ${runs.length} (95% interval ${from} to ${to})`,
    value: (100 * sum(outcomes)) / runs.length,
    unit: '%',
    ...target,
  };
}

function rowsOf(runs) {
  const having = (ms) => runs.filter(({ plantedMs }) => plantedMs === ms);
  const medianRow = (name, some, pick, unit) => ({ name, value: median(some.map(pick)), unit });
  const identical = ['quiet', 'noisy'].flatMap((name) => {
    const some = having(0).filter(({ isNoisy }) => isNoisy === (name === 'noisy'));
    return [
      rateRow(`identical, ${name}, failed`, some, (run) => run.hasFailed, { atMost: 5 }),
      rateRow('  called an improvement', some, ({ test }) => hasChip(test, 'improvement')),
      rateRow('  called no difference', some, ({ test }) => hasChip(test, 'no difference')),
      medianRow('  median time', some, (run) => run.seconds, 's'),
    ];
  });
  const planted = [50, 100, 300].flatMap((ms) => [
    rateRow(`${ms} ms found`, having(ms), ({ lcp }) => lcp.verdict === 'worse', {
      atLeast: LEAST_FOUND[ms],
    }),
    medianRow('  median estimate', having(ms), ({ lcp }) => lcp.delta, 'ms'),
    medianRow('  median time', having(ms), (run) => run.seconds, 's'),
  ]);
  return [
    medianRow("the page's LCP", runs, ({ lcp }) => lcp.baseline, 'ms'),
    ...identical,
    ...planted,
    rateRow("LCP's interval held the truth", runs, (run) => run.isCovered),
    medianRow('  median stated level', runs, ({ lcp }) => 100 * lcp.confidence, '%'),
  ];
}

beginRun();
const shop = await serveFolder(packagePath('examples/shop/before'));
const planned = schedule();
const runs = [];
for (const each of planned) {
  const run = await compareOnce(shop.url, each);
  const chips = run.test.chips.map(({ tag }) => tag).join(', ');
  console.error(
    `${runs.push(run)}/${planned.length}: ${each.plantedMs} ms, ${each.isNoisy ? 'noisy' : 'quiet'}: ${chips}, LCP ${run.lcp.delta} ms in ${run.test.rounds} rounds, ${run.seconds.toFixed(0)} s`,
  );
}
await shop.close();
printRows(rowsOf(runs));
