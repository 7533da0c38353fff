import { describe, expect, test } from 'vitest';
import { bootstrapMedian, fewestValuesFor } from '../../src/stats/bootstrap.ts';
import { seededRandom } from '../../src/stats/random.ts';
import { NOISE } from '../support/noise.ts';
import { simulate } from './fakes.ts';

const NO_ARMS = { experiments: { arms: {} } };

describe('the bootstrap', () => {
  test('agrees with the exact sign test on one page', () => {
    const changes = [-9, -8, -7, -6, -5, -4, -3, -2, 1, 2];
    const { value, pValue, low, high } = bootstrapMedian([changes], { level: 0.02, seed: 1 });
    expect(pValue).toBeCloseTo(56 / 1024, 2);
    expect([low, value, high]).toEqual([-8, -4.5, 1]);
  });

  test('is never sure of a few rounds, and reads no change as no gain', () => {
    const few = bootstrapMedian([[-5, -5, -5]], { level: 0.05, seed: 1 });
    expect(few.pValue).toBeCloseTo(1 / 8, 2);
    expect(few.high).toBe(Infinity);
    expect(bootstrapMedian([Array(12).fill(0)], { level: 0.05, seed: 1 }).pValue).toBe(1);
  });

  test('gives one answer for one seed', () => {
    const groups = [
      [-3, 1, -2, -5],
      [-1, -4, 2, -6],
    ];
    const run = (seed) => bootstrapMedian(groups, { level: 0.2, seed, resamples: 999 });
    expect(run(5)).toEqual(run(5));
    expect(run(5).pValue).not.toBe(run(6).pValue);
  });

  test.each([1, 2, 3, 10])('holds a strict level on %i pages', (pages) => {
    const random = seededRandom(pages);
    const [level, trials] = [0.01, 1000];
    let wins = 0;
    for (let seed = 0; seed < trials; seed++) {
      const groups = Array.from({ length: pages }, () =>
        Array.from({ length: 14 }, () => NOISE.skewed(random) - NOISE.skewed(random)),
      );
      if (bootstrapMedian(groups, { level, seed, resamples: 499 }).pValue <= level) wins++;
    }
    expect(wins / trials).toBeLessThanOrEqual(level);
  });

  test('resamples pages when they are many, so that their rounds are not taken as independent', () => {
    const winners = (count) =>
      Array.from({ length: 10 }, (_, page) => Array(12).fill(page < count ? -9 : 9));
    expect(bootstrapMedian(winners(6), { level: 0.05, seed: 1 }).pValue).toBeGreaterThan(0.3);
    expect(bootstrapMedian(winners(9), { level: 0.05, seed: 1 }).pValue).toBeLessThan(0.05);
  });

  test('knows how many rounds a level takes', () => {
    expect([fewestValuesFor(0.05), fewestValuesFor(0.05, 2), fewestValuesFor(0.001)]).toEqual([
      5, 11, 10,
    ]);
  });
});

// With no arms and this much noise, only the significance gate stands between luck and promotion.
describe.each([1, 2, 3, 10])('whole trials on %i pages', (pages) => {
  const noises = Object.values(NOISE);

  test('promote a useless change no more often than the bar', async () => {
    const loads = (seed) => ({ spread: 20, noise: noises[seed % noises.length] });
    const trials = Math.round(240 / pages);
    const { promoted, significant } = await simulate({ pages, trials, loads, config: NO_ARMS });
    expect(significant).toBeLessThanOrEqual(0.05);
    expect(promoted).toBeLessThanOrEqual(significant);
  });

  test('find a real gain', async () => {
    const loads = () => ({ spread: 4, gain: () => 10 });
    expect((await simulate({ pages, trials: 20, loads })).promoted).toBeGreaterThan(0.85);
  });
});
