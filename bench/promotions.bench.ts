// How often whole trials on the fake sampler are promoted, with and without a real gain.
import { countOf } from '../src/report/format.ts';
import { simulate } from '../test/experiments/fakes.ts';
import { NOISE } from '../test/support/noise.ts';

const noises = Object.values(NOISE);
/** So noisy that the smallest effect stops almost nothing, which is the worst case. */
const useless = (seed) => ({ spread: 20, noise: noises[seed % noises.length] });
const useful = () => ({ spread: 4, gain: () => 10 });

export default async function measure() {
  const rows = [];
  for (const pages of [1, 2, 3, 10]) {
    const add = (name, share, limit) =>
      rows.push({
        name: `${countOf(pages, 'page')}, ${name}`,
        value: 100 * share,
        unit: '%',
        ...limit,
      });
    const chance = await simulate({ pages, trials: 1000, loads: useless });
    add('no gain: clears a bar of 5%', chance.significant, { atMost: 5 });
    add('no gain: promoted', chance.promoted, { atMost: 5 });
    for (const trial of [1, 50]) {
      const { promoted } = await simulate({ pages, trials: 100, loads: useful, bar: 0.05 / trial });
      add(`10% gain, 4% noise, trial ${trial}: promoted`, promoted, { atLeast: 80 });
    }
  }
  return rows;
}
