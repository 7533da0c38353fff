import { describe, expect, test } from 'vitest';
import { race } from '../../src/lab/race.ts';
import { meanInterval } from '../../src/stats/mean-interval.ts';
import { mcNemarP, rateChangeInterval, rateInterval } from '../../src/stats/pass-fail.ts';
import { seededRandom } from '../../src/stats/random.ts';
import { labRule } from '../../src/verdict/variants/metric.ts';
import { NOISE } from '../support/noise.ts';

const times = (count, value) => Array(count).fill(value);
const shareOf = (count, trial) =>
  Array.from({ length: count }, trial).filter(Boolean).length / count;

describe('pass or fail', () => {
  test('a rate with no miss has the limit that solves p^n = alpha / 2', () => {
    for (const count of [8, 40, 10_000]) {
      const { low, high } = rateInterval(times(count, 1), 0.05);
      expect([low, high]).toEqual([expect.closeTo(0.025 ** (1 / count), 6), 1]);
    }
  });

  test('a large even sample has the normal interval', () => {
    const { low } = rateInterval([...times(50_000, 1), ...times(50_000, 0)], 0.05);
    expect(low).toBeCloseTo(0.5 - 1.96 * Math.sqrt(0.25 / 100_000), 4);
  });

  test('only pairs that disagree are evidence', () => {
    expect(mcNemarP([...times(9, 1), -1, ...times(500, 0)])).toBeCloseTo(22 / 1024, 12);
    expect(mcNemarP(times(30, 0))).toBe(1);
    expect(rateChangeInterval([...times(5, 1), ...times(25, 0)], 0.05).low).toBeLessThan(0);
    expect(rateChangeInterval([...times(6, 1), ...times(24, 0)], 0.05).low).toBeGreaterThan(0);
  });

  test.each([
    [0.1, 0.1],
    [0.25, 0.05],
    [0.01, 0.06],
  ])('the interval covers a change made of gains %d and losses %d', (gain, loss) => {
    const random = seededRandom(1);
    const covered = shareOf(2000, () => {
      const draws = Array.from({ length: 50 }, random);
      const differences = draws.map((draw) => (draw < gain ? 1 : draw < gain + loss ? -1 : 0));
      const { low, high } = rateChangeInterval(differences, 0.05);
      return low <= gain - loss && gain - loss <= high;
    });
    expect(covered).toBeGreaterThan(0.94);
  });
});

describe('a mean', () => {
  test("symmetric values get Student's interval", () => {
    expect(meanInterval([1, 2, 3, 4, 5], 0.05).high).toBeCloseTo(3 + 2.7764 * Math.SQRT1_2, 3);
    const many = [...times(5000, 1), ...times(5000, -1)];
    expect(meanInterval(many, 0.05).high).toBeCloseTo(0.0196, 4);
  });

  test.each(['normal', 'skewed', 'twoPeaked'])('the interval covers %s noise', (kind) => {
    const random = seededRandom(2);
    const truth = kind === 'twoPeaked' ? 0.624 : 0;
    const covered = shareOf(3000, () => {
      const { low, high } = meanInterval(
        Array.from({ length: 20 }, () => NOISE[kind](random)),
        0.05,
      );
      return low <= truth && truth <= high;
    });
    expect(covered).toBeGreaterThan(0.94);
  });
});

describe('commands on a machine whose load drifts', () => {
  /** Each gives the load at a run, in ms on top of 100. */
  const LOADS = {
    rising: () => (time) => 0.5 * time,
    waves: (random) => {
      const [phase, period] = [7 * random(), 3 + 60 * random()];
      return (time) => 30 * Math.sin(phase + (2 * Math.PI * time) / period);
    },
    wandering: (random) => {
      let load = 0;
      return () => (load = Math.max(0, load + 5 * NOISE.normal(random)));
    },
  };

  async function verdictsOf(costs, load, random) {
    let time = 0;
    const sampler = {
      async measure({ order }, record) {
        for (const side of order) {
          const wallTime = costs[side] + load(time++) + 10 * NOISE.skewed(random);
          record(side, { metrics: { wallTime } });
        }
      },
    };
    // With no threshold to pass, the test alone has to hold the false alarms down.
    const rules = {
      wallTime: { ...labRule('wallTime', false), threshold: { absolute: 0, relative: 0 } },
    };
    const standings = await race({ sides: Object.keys(costs), rules, sampler, maxRounds: 40 });
    return [...standings.values()].slice(1).map(({ metrics }) => metrics.wallTime.verdict);
  }

  const plans = Object.keys(LOADS).flatMap((load) => [
    [2, load, 1000],
    [10, load, 300],
  ]);
  test.each(plans)(
    '%d identical ones differ in at most 1 of 20 labs: %s',
    async (count, load, labs) => {
      const random = seededRandom(count);
      let alarms = 0;
      for (let lab = 0; lab < labs; lab++) {
        const verdicts = await verdictsOf(times(count, 100), LOADS[load](random), random);
        if (verdicts.includes('worse') || verdicts.includes('better')) alarms++;
      }
      console.info(`${count} commands, ${load} load: ${alarms} false alarms in ${labs} labs`);
      expect(alarms / labs).toBeLessThanOrEqual(0.05);
    },
  );

  test('a real difference is still found', async () => {
    const random = seededRandom(3);
    for (let lab = 0; lab < 20; lab++) {
      expect(await verdictsOf([100, 140, 60], LOADS.rising(), random)).toEqual(['worse', 'better']);
    }
  });
});

describe('a metric that is tied in most rounds, and three times as bad in the rest', () => {
  async function verdictOf(metric, isBad) {
    const sampler = {
      async measure({ order, round }, record) {
        for (const side of order) {
          record(side, { metrics: { [metric]: isBad(side, round) ? 300 : 100 } });
        }
      },
    };
    const rules = { [metric]: labRule(metric, false) };
    const standings = await race({ sides: ['A', 'B'], rules, sampler, maxRounds: 40 });
    return standings.get('B').metrics[metric].verdict;
  }

  test.each([
    ['cost', 'worse', 'in 3 rounds of 10', (round) => round % 10 >= 7],
    [
      'cost',
      'worse',
      'in every other round after the first look',
      (round) => round > 8 && round % 2,
    ],
    ['cost', 'undecided', 'in 1 round of 10', (round) => round % 10 === 3],
    ['wallTime', 'undecided', 'in 1 round of 10', (round) => round % 10 === 3],
    ['wallTime', 'same', 'in one stalled run', (round) => round === 3],
    ['cost', 'same', 'never', () => false],
  ])('%s is %s if B is bad %s', async (metric, verdict, _, isBadIn) => {
    expect(await verdictOf(metric, (side, round) => side === 'B' && isBadIn(round))).toBe(verdict);
  });

  test('such runs on both sides are a difference in at most 1 of 20 labs', async () => {
    const random = seededRandom(4);
    const verdicts = [];
    while (verdicts.length < 60) verdicts.push(await verdictOf('cost', () => random() < 0.3));
    expect(verdicts.filter((each) => /worse|better/.test(each)).length).toBeLessThanOrEqual(3);
  });
});
