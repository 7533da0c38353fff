import { expect, it } from 'vitest';
import { seededRandom } from '../../src/stats/random.ts';
import { compareAroundShipDate } from '../../src/verdict/real-users/change.ts';
import { addDays } from '../../src/verdict/real-users/series.ts';
import { NOISE } from '../support/noise.ts';

const shipDate = '2026-06-01';
const compare = (points) =>
  compareAroundShipDate({ metric: 'lcp', points }, { shipDate, alpha: 0.05, smallestEffect: 50 });

/** Rolling means of `valueOn(day)`, where day 0 is the ship date. */
function rolling(valueOn, { from = -28, to = 21, days = 7 } = {}) {
  const daily = Array.from({ length: to - from + 1 }, (_, at) => valueOn(from + at));
  return daily.slice(days - 1).map((_, at) => ({
    firstDate: addDays(shipDate, from + at),
    lastDate: addDays(shipDate, from + at + days - 1),
    p75: daily.slice(at, at + days).reduce((a, b) => a + b) / days,
  }));
}

function shareOf(verdicts, makeDays, span) {
  const random = seededRandom(7);
  const runs = Array.from({ length: 400 }, () => compare(rolling(makeDays(random), span)).verdict);
  return runs.filter((verdict) => verdicts.includes(verdict)).length / runs.length;
}

it.each([
  ['noise', (random) => () => 2500 + 300 * NOISE.normal(random)],
  ['skewed noise', (random) => () => 2500 + 300 * NOISE.skewed(random)],
  ['a steady trend', (random) => (day) => 2500 - 15 * day + 100 * NOISE.normal(random)],
  [
    'a random walk',
    (random) => {
      let level = 2500;
      return () => (level += 60 * NOISE.normal(random));
    },
  ],
])('sees a change in %s no more often than its level', (_name, makeDays) => {
  expect(shareOf(['better', 'worse'], makeDays)).toBeLessThanOrEqual(0.05);
});

it('finds a real gain, and more surely with a longer record', () => {
  const days = (random) => (day) => (day > 0 ? 2200 : 2500) + 100 * NOISE.normal(random);
  expect(shareOf(['better'], days)).toBeCloseTo(0.87, 1);
  expect(shareOf(['better'], days, { from: -56 })).toBeGreaterThan(0.9);
});

it('tells a loss from no change', () => {
  expect(compare(rolling((day) => (day > 0 ? 2800 : 2500)))).toMatchObject({
    verdict: 'worse',
    delta: 300,
  });
  expect(compare(rolling(() => 2500)).verdict).toBe('same');
});

it('counts 60 overlapping windows as the three that share no day', () => {
  const result = compare(rolling((day) => (day > 0 ? 1 : 2500), { from: -87, to: 60, days: 28 }));
  expect(result.verdict).toBe('too-little-data');
  expect(result.before.map((window) => window.lastDate)).toEqual(
    [-57, -29, -1].map((day) => addDays(shipDate, day)),
  );
});

it('says when the first window after the ship date can end', () => {
  expect(compare(rolling(() => 2500, { to: 6 })).explanation).toContain('2026-06-08');
});
