import { describe, expect, test } from 'vitest';
import { rulesOf } from '../../src/lab/filed/hypothesis.ts';
import { Readings } from '../../src/lab/filed/readings.ts';
import { runTrial } from '../../src/lab/filed/trial.ts';
import { metricsOf } from '../../src/lab/filed/trial-plan.ts';
import { seededRandom } from '../../src/stats/random.ts';
import { budgetOfTry } from '../../src/verdict/variants/result.ts';
import { NOISE } from '../support/noise.ts';

/** Runs a trial on `reading(variant, round or case)`, which stands for every metric. */
function trial(
  criteria,
  reading,
  { units, repeats = 1, variants = ['v1', 'v2'], higher = [] } = {},
) {
  const rules = rulesOf({ criteria: [criteria].flat(), higher, lower: [] });
  const rounds = units ? units.length * repeats : 40;
  const judged = Object.fromEntries(variants.map((name) => [name, 0.05 / (variants.length - 1)]));
  return runTrial({
    plan: { number: 1, judged, baseline: 'v1', rounds, stopsEarly: !units },
    rules,
    readings: new Readings(rounds, metricsOf(rules)),
    jobs: 1,
    cases: units && (() => units.map((unit) => ({ unit, label: '', fields: {} }))),
    onSample() {},
    async measure({ variant, round, labCase }) {
      const value = reading(variant, labCase?.unit ?? round);
      if (value === null) return { metrics: {}, failure: { code: 'COMMAND_FAILED' } };
      return { metrics: Object.fromEntries(metricsOf(rules).map((name) => [name, Number(value)])) };
    },
  });
}

const cases = (count) => Array.from({ length: count }, (_, index) => index);

test.each([
  ['cost < v1', 99, 'PASS'],
  ['cost < v1', 100, 'FAIL'],
  ['cost<=V1', 100, 'PASS'],
  ['cost ≤ 90', 90, 'PASS'],
  ['cost < $0.50', 0.6, 'FAIL'],
  ['cost < 50% of v1', 60, 'FAIL'],
  ['score >= 2x v1', 200, 'PASS'],
  ['score >= 90%', 0.9, 'PASS'],
  ['size == v1', 101, 'FAIL'],
  ['wallTime < 1.5s', 1400, 'PASS'],
  ['latency within 10% of v1', 110, 'PASS'],
  ['latency within 10% of v1', 111, 'FAIL'],
  ['latency within 10% of v1', 50, 'PASS'],
  ['accuracy within 5 of v1', 94, 'FAIL'],
  ['accuracy within 5 of v1', 150, 'PASS'],
  ['length within 10% of v1', 50, 'FAIL'],
  ['length within 10% of v1', 95, 'PASS'],
])('`%s` with v1 at 100 and v2 at %d is %s', async (criterion, value, verdict) => {
  const { v2 } = await trial(criterion, (variant) => (variant === 'v1' ? 100 : value));
  expect(v2.verdict).toBe(verdict);
});

test.each(['cost is low', 'cost < v1 and score > 2', 'cost < 0,5', 'cost <', ''])(
  'refuses `%s`',
  (text) => {
    expect(() => rulesOf({ criteria: [text], higher: [], lower: [] })).toThrow(/cannot be read/);
  },
);

test('a stated direction makes `within` one-sided', async () => {
  const reading = (variant) => (variant === 'v1' ? 100 : 150);
  const { v2 } = await trial('length within 10% of v1', reading, { higher: ['length'] });
  expect(v2.verdict).toBe('PASS');
});

test('a clear variant stops at the first look, and the reference gets no verdict', async () => {
  const { v1, v2 } = await trial('cost < v1', (variant) => (variant === 'v1' ? 5 : 3));
  expect([v1.verdict, v2.verdict, v2.runs]).toEqual(['REFERENCE', 'PASS', 8]);
});

describe('evidence', () => {
  test.each([
    ['60% of 200 fails', 200, (unit) => unit % 5 < 3, 'FAIL'],
    ['all of 10 is too little', 10, () => true, 'CONCERNS'],
    ['98% of 200 passes', 200, (unit) => unit % 50 > 0, 'PASS'],
  ])('for accuracy >= 0.9, %s', async (_, count, isRight, verdict) => {
    const { v2 } = await trial('accuracy >= 0.9', (_, unit) => isRight(unit), {
      units: cases(count),
    });
    expect(v2.verdict).toBe(verdict);
  });

  test('repeats of four cases are four pieces of evidence', async () => {
    const options = { units: cases(4), repeats: 50 };
    const { v2 } = await trial('correct > v1', (variant) => variant === 'v2', options);
    expect(v2).toMatchObject({ verdict: 'CONCERNS', runs: 200, criteria: [{ count: 4 }] });
  });

  test('pairing by case finds a small gain among cases that differ widely', async () => {
    const reading = (variant, unit) => 10 + unit ** 2 - (variant === 'v2' ? 1 + (unit % 2) : 0);
    expect((await trial('cost < v1', reading, { units: cases(30) })).v2.verdict).toBe('PASS');
  });

  test('a score that drops on a fifth of the cases fails, though its median is unchanged', async () => {
    const reading = (variant, unit) => (variant === 'v2' && unit % 5 === 0 ? 1 : 4);
    expect((await trial('score >= v1', reading, { units: cases(100) })).v2.verdict).toBe('FAIL');
  });

  test('`correct == true` fails on one late miss, and holds only at the end', async () => {
    const { v1, v2 } = await trial(
      'correct == true',
      (name, round) => name === 'v1' || round !== 35,
    );
    expect([v1.verdict, v1.runs, v2.verdict]).toEqual(['PASS', 40, 'FAIL']);
  });
});

test('a reference that fails stops the trial, and passes nobody', async () => {
  const { v1, v2 } = await trial('cost < v1', (name, round) =>
    name === 'v2' ? 2 : round < 3 ? 9 : null,
  );
  expect(v1.verdict).toBe('FAIL');
  expect(v2).toMatchObject({ verdict: 'CONCERNS', blockedBy: 'v1', runs: 2 });
});

test.each([
  [2, 'wallTime < v1', 400],
  [10, 'wallTime < v1', 100],
  [10, 'cost < v1', 100],
])(
  '%d identical variants under drift get a verdict on `%s` in at most 1 of 20 labs',
  async (count, criterion, labs) => {
    const random = seededRandom(count);
    const variants = cases(count).map((index) => `v${index + 1}`);
    let alarms = 0;
    for (let lab = 0; lab < labs; lab++) {
      let time = 0;
      const results = await trial(criterion, () => 50 + NOISE.drifting(random, time++), {
        variants,
      });
      if (Object.values(results).some(({ verdict }) => /PASS|FAIL/.test(verdict))) alarms++;
    }
    expect(alarms / labs).toBeLessThanOrEqual(0.05);
  },
);

test('however many variants an iterating lab tries, it spends under 5%', () => {
  const spent = cases(10_000).reduce((sum, index) => sum + budgetOfTry(index + 1), 0);
  expect(spent).toBeLessThan(0.05);
  expect(spent).toBeGreaterThan(0.049);
});
