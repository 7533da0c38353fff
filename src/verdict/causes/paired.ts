import { hodgesLehmann, hodgesLehmannInterval } from '../../stats/hodges-lehmann.ts';
import { median } from '../../stats/summary.ts';
import type { Change } from './schema.ts';

const ALPHA = 0.05;

/** One value for each round, where there is one. */
export type Series = readonly (number | null | undefined)[];

export const rounded = (value: number) => Number(value.toFixed(4)) + 0;

/** The change between two series, over the rounds in which both have a value. */
export function changeOf(baseline: Series, candidate: Series): Change | null {
  const rounds = baseline.flatMap((before, round) => {
    const after = candidate[round];
    return typeof before === 'number' && typeof after === 'number' ? [{ before, after }] : [];
  });
  if (rounds.length === 0) return null;
  const differences = rounds.map(({ before, after }) => rounded(after - before));
  const { low, high } = hodgesLehmannInterval(differences, ALPHA);
  return {
    baseline: rounded(median(rounds.map(({ before }) => before))),
    candidate: rounded(median(rounds.map(({ after }) => after))),
    delta: rounded(hodgesLehmann(differences)),
    interval: [rounded(low), rounded(high)],
  };
}

/** The change, if the rounds agree on its direction and it is at least `floor`; or else 0. */
export function clearDelta(change: Change | null, floor = 0): number {
  if (!change) return 0;
  const { delta, interval } = change;
  return (interval[0] > 0 || interval[1] < 0) && Math.abs(delta) >= floor ? delta : 0;
}

/** The median of the values that there are; NaN if there are none. */
export function typical(series: Series): number {
  return median(series.filter((value) => typeof value === 'number'));
}
