// Simulates the real stopping rule. It is seeded, so every machine gets the same figures.
import { NOISE } from '../test/support/noise.ts';
import { shareOfRuns } from '../test/support/simulation.ts';

const FLAGGED = ['regression', 'improvement'];

export default async function measure() {
  const rows = [];
  for (const noise of Object.keys(NOISE)) {
    const add = async (name, tags, conditions, target) => {
      const value =
        100 * (await shareOfRuns(tags, { noise, spreadMs: 120, seed: 2, ...conditions }));
      rows.push({ name: `${noise}: ${name}`, value, unit: '%', ...target });
    };
    for (const [tests, runs] of [
      [1, 2000],
      [5, 1000],
      [50, 200],
    ]) {
      await add(`false alarms, ${tests} tests`, FLAGGED, { tests, runs }, { atMost: 5 });
    }
    await add('100 ms found', ['regression'], { lcpChangeMs: 100, runs: 1000 }, { atLeast: 90 });
    await add('no difference', ['no difference'], { spreadMs: 40, runs: 1000 }, { atLeast: 90 });
  }
  return rows;
}
