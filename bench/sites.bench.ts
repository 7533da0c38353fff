// Time to a verdict on a 300 ms regression on five real sites, against 20 paired Lighthouse runs.
import { REAL_SITES } from './support/real-sites.ts';
import { compareWithDelay, FULL, pairedLighthouse, SIMULATED } from './support/timing.ts';

const LIGHTHOUSE_ROUNDS = 20;
/** All 20 would take an hour, and each costs about the same, so a few are timed and scaled up. */
const ROUNDS_TIMED = Number(process.env.LIGHTHOUSE_ROUNDS_TIMED ?? 2);

const geometricMean = (values) => values.reduce((a, b) => a * b) ** (1 / values.length);

async function race(start) {
  const site = await start();
  const lighthouse = async (mode) =>
    (await pairedLighthouse(site.url + site.path, mode, ROUNDS_TIMED)).roundSeconds *
    LIGHTHOUSE_ROUNDS;
  try {
    const { test, seconds } = await compareWithDelay(site, 300, ['--viewports', 'phone']);
    const isFound = test.chips.some(({ tag }) => tag === 'regression');
    const ours = isFound ? seconds : Infinity;
    return { test, ours, full: await lighthouse(FULL), simulated: await lighthouse(SIMULATED) };
  } finally {
    await site.close();
  }
}

export default async function measure() {
  const rows = [];
  const races = [];
  for (const [name, start] of Object.entries(REAL_SITES)) {
    const { test, ours, full, simulated } = await race(start);
    const { baseline, delta, verdict } = test.metrics.lcp;
    console.error(`  ${name}: ${ours.toFixed(0)} s, ${test.rounds} rounds`);
    races.push({ full: full / ours, simulated: simulated / ours });
    rows.push(
      {
        name: `${name}: LCP ${baseline} ms, +${delta} ms ${verdict} in ${test.rounds} rounds`,
        value: ours,
        unit: 's',
      },
      { name: '  faster than full Lighthouse', value: full / ours, unit: '×', atLeast: 1 },
      { name: '  faster than simulated', value: simulated / ours, unit: '×', atLeast: 1 },
    );
  }
  const meanOf = (mode, atLeast) => ({
    name: `geometric mean against ${mode}`,
    value: geometricMean(races.map((each) => each[mode])),
    unit: '×',
    atLeast,
  });
  return [...rows, meanOf('full', 10), meanOf('simulated', 3)];
}
