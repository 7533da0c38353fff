// `npm run bench -- error-rates` takes the same figures from more runs.
import { describe, expect, test } from 'vitest';
import { NOISE } from '../support/noise.ts';
import { shareOfRuns } from '../support/simulation.ts';

describe.each(Object.keys(NOISE))('in %s noise', (noise) => {
  test.each([
    [1, 400],
    [5, 100],
    [50, 20],
  ])('at most 5%% of unchanged runs of %i tests are flagged', async (tests, runs) => {
    const conditions = { noise, spreadMs: 120, tests, runs };
    expect(await shareOfRuns(['regression', 'improvement'], conditions)).toBeLessThanOrEqual(0.05);
  });

  test('a 100 ms change under a 120 ms spread is found nine times in ten', async () => {
    const conditions = { noise, spreadMs: 120, lcpChangeMs: 100, runs: 200 };
    expect(await shareOfRuns(['regression'], conditions)).toBeGreaterThanOrEqual(0.9);
  });

  test('under a 40 ms spread, nine unchanged tests in ten show no difference', async () => {
    const conditions = { noise, spreadMs: 40, runs: 200 };
    expect(await shareOfRuns(['no difference'], conditions)).toBeGreaterThanOrEqual(0.9);
  });
});
