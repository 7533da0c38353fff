// `npm run bench -- error-rates` takes the same figures from more runs.
import { describe, expect, test } from 'vitest';
import { mean } from '../../src/stats/summary.ts';
import { NOISE } from '../support/noise.ts';
import { shareOfRuns } from '../support/simulation.ts';

describe.each(Object.keys(NOISE))('in %s noise', (noise) => {
  test.each([
    { tests: 1, runs: 300 },
    { tests: 5, runs: 100 },
  ])('unchanged runs of $tests tests are flagged at most once in 20', async ({ tests, runs }) => {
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

// Runs this large are slow, and a few of one kind of noise could not tell 2% from 10%.
test('unchanged runs of 50 tests, in every kind of noise, are flagged at most once in 20', async () => {
  const shares = [];
  for (const [seed, noise] of Object.keys(NOISE).entries()) {
    const conditions = { noise, seed, spreadMs: 120, tests: 50, runs: 20 };
    shares.push(await shareOfRuns(['regression', 'improvement'], conditions));
  }
  expect(mean(shares)).toBeLessThanOrEqual(0.05);
}, 180_000);
