import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { hodgesLehmann, hodgesLehmannInterval } from '../../src/stats/hodges-lehmann.ts';
import { planLooks } from '../../src/stats/looks.ts';
import { lopsidedP } from '../../src/stats/lopsided-count.ts';
import { seededRandom } from '../../src/stats/random.ts';
import { signedRankP, smallestP } from '../../src/stats/signed-rank.ts';
import { median, sum } from '../../src/stats/summary.ts';
import { NOISE } from '../support/noise.ts';
import reference from './recorded/reference.json' with { type: 'json' };

const check = (...property) => fc.assert(fc.property(...property), { seed: 1 });
const differences = fc.array(fc.integer({ min: -6, max: 6 }), { minLength: 1, maxLength: 30 });

describe('agrees with R', () => {
  test.each(reference.untied)('wilcox.test on $differences.length differences', (known) => {
    const { low, high } = hodgesLehmannInterval(known.differences, known.alpha);
    // Past 200 differences we use the normal curve, where R still counts.
    const isExact = known.differences.length <= 200;
    expect(signedRankP(known.differences) / known.p).toBeCloseTo(1, isExact ? 9 : 1);
    expect(hodgesLehmann(known.differences)).toBeCloseTo(known.estimate, 9);
    expect(low).toBeCloseTo(known.interval[0], isExact ? 9 : 1);
    expect(high).toBeCloseTo(known.interval[1], isExact ? 9 : 1);
  });

  test.each(reference.tied)(
    'coin on $differences.length differences with ties and zeros',
    (known) => {
      expect(signedRankP(known.differences) / known.p).toBeCloseTo(1, 9);
    },
  );
});

test('the estimate is the median of all Walsh averages', () => {
  check(differences, (values) => {
    const averages = values.flatMap((a, index) => values.slice(index).map((b) => (a + b) / 2));
    expect(hodgesLehmann(values)).toBeCloseTo(median(averages), 12);
  });
});

test('swapping the sides mirrors the interval and keeps the p-value', () => {
  check(differences, (values) => {
    const swapped = values.map((value) => -value);
    expect(signedRankP(swapped)).toBe(signedRankP(values));
    expect(
      hodgesLehmannInterval(swapped, 0.05).low + hodgesLehmannInterval(values, 0.05).high,
    ).toBe(0);
  });
});

test('constant differences give no NaN', () => {
  expect(signedRankP(Array(9).fill(0))).toBe(1);
  expect(signedRankP(Array(9).fill(0.2))).toBe(2 / 512);
  expect(hodgesLehmannInterval(Array(9).fill(0.2), 0.01)).toMatchObject({ low: 0.2, high: 0.2 });
});

test('too few differences give the confidence that they can', () => {
  expect(hodgesLehmannInterval([1, 5, 3], 0.05)).toEqual({ low: 1, high: 5, confidence: 0.75 });
});

test.each(['normal', 'skewed', 'twoPeaked'])(
  '95%% intervals cover the truth in %s noise',
  (kind) => {
    const random = seededRandom(7);
    const covered = Array.from({ length: 4000 }, () => {
      const values = Array.from(
        { length: 20 },
        () => 3 + NOISE[kind](random) - NOISE[kind](random),
      );
      const { low, high } = hodgesLehmannInterval(values, 0.05);
      return Number(low <= 3 && 3 <= high);
    });
    expect(sum(covered) / 4000).toBeGreaterThan(0.94);
    expect(sum(covered) / 4000).toBeLessThan(0.965);
  },
);

test('looks rise, end at the cap, and spend no more than their budgets', () => {
  check(
    fc.double({ min: 1e-6, max: 0.2, noNaN: true }),
    fc.integer({ min: 8, max: 1000 }),
    (alpha, cap) => {
      const looks = planLooks(alpha, cap);
      const rounds = looks.map((look) => look.rounds);
      expect(rounds).toEqual([...new Set(rounds)].sort((a, b) => a - b));
      expect(rounds.at(-1)).toBe(cap);
      expect(sum(looks.map((look) => look.differenceAlpha))).toBeLessThanOrEqual(
        alpha * (1 + 1e-9),
      );
      expect(sum(looks.map((look) => look.equivalenceAlpha))).toBeLessThanOrEqual(0.05 + 1e-9);
    },
  );
});

test('the first look comes as soon as the budget lets a change be found', () => {
  const [first] = planLooks(0.01, 40);
  expect(first).toMatchObject({ rounds: 9, differenceAlpha: smallestP(9) });
});

test('a lopsided count holds its level when checked after every event', () => {
  const random = seededRandom(3);
  const alarms = Array.from({ length: 4000 }, () => {
    const counts = [0, 0];
    for (let event = 0; event < 60; event++) {
      counts[Number(random() < 0.5)]++;
      if (lopsidedP(counts[0], counts[1]) <= 0.05) return 1;
    }
    return 0;
  });
  expect(sum(alarms) / 4000).toBeLessThan(0.05);
  expect(lopsidedP(8, 0)).toBeLessThan(0.01);
});
