import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { headline } from '../../src/report/findings.ts';
import { closingLine, renderTerminal } from '../../src/report/terminal.ts';
import { colorsFor } from '../../src/report/terminal-text.ts';
import { seededRandom } from '../../src/stats/random.ts';
import { failing, fakeRun, noisyLoad, tagsOf } from '../support/simulation.ts';

const steady = () => ({});
const on = (which, metrics) => (side, turn) =>
  side === which ? (typeof metrics === 'function' ? metrics(turn) : metrics) : {};
const noisy = (spreadMs, seed = 1) => noisyLoad(seededRandom(seed), { spreadMs });
const everyThirdOf = (bad) => {
  let loads = 0;
  return () => ([2, 5, 8].includes(loads++ % 10) ? bad : {});
};
const text = (report) => renderTerminal(report, colorsFor({}));

describe('verdicts', () => {
  test.each([
    ['equal sides', steady, 'no difference', 0],
    ['a slower candidate', on('candidate', { lcp: 1800 }), 'regression', 1],
    ['a faster candidate', on('candidate', { lcp: 1200 }), 'improvement', 0],
    ['a change under the threshold', on('candidate', { lcp: 1530 }), 'no difference', 0],
    ['a layout shift of 0.2 against none', on('candidate', { cls: 0.2 }), 'regression', 1],
    [
      'a small shift that crosses 0.1',
      (side) => ({ cls: side === 'baseline' ? 0.08 : 0.11 }),
      'regression',
      1,
    ],
    [
      'the same shift within a band',
      (side) => ({ cls: side === 'baseline' ? 0.12 : 0.15 }),
      'no difference',
      0,
    ],
    ['no LCP on either side', () => ({ lcp: null }), 'no difference', 0],
    ['no LCP on the candidate', on('candidate', { lcp: null, fcp: 100 }), 'broken', 1],
    ['no LCP on the baseline', on('baseline', { lcp: null }), 'inconclusive', 0],
    ['more bytes', (side) => ({ jsBytes: side === 'baseline' ? 1e5 : 2e5 }), 'no difference', 0],
  ])('%s', async (_, load, tag, exitCode) => {
    const report = await fakeRun([load]);
    expect(tagsOf(report.tests[0])).toEqual([tag]);
    expect(report.summary.exitCode).toBe(exitCode);
    expect(report.tests[0].rounds).toBe(9);
    expect(text(report)).not.toMatch(/NaN|undefined|null/);
  });

  test('a threshold makes a shown metric decide', async () => {
    const load = (side) => ({ jsBytes: side === 'baseline' ? 1e5 : 2e5 });
    const report = await fakeRun([load], { config: { thresholds: { jsBytes: 5000 } } });
    expect(closingLine(report)).toBe('FAILED: 1 perf regression');
  });

  test('a budget fails a candidate that is over it, changed or not', async () => {
    const report = await fakeRun([steady], { config: { budgets: { lcp: 1000, fcp: 1000 } } });
    expect(tagsOf(report.tests[0])).toEqual(['over budget']);
    expect(text(report)).toContain('LCP is 1500 ms, over its budget of 1000 ms.');
  });

  test('the headline gives the answer', async () => {
    const report = await fakeRun([steady, on('candidate', { lcp: 1800, fcp: 1210 })]);
    expect(headline(report)).toBe('Failed: 1 perf regression. LCP +300 ms for /1 on phone.');
  });

  test('an undecided test says what it ruled out, and fails only a strict run', async () => {
    const report = await fakeRun([noisy(300)]);
    expect(report.summary).toMatchObject({ status: 'undecided', exitCode: 0 });
    expect(text(report)).toMatch(/no regression found; more than \d+ ms ruled out/);
    expect((await fakeRun([noisy(300)], { strict: true })).summary.exitCode).toBe(4);
  });
});

describe('stopping', () => {
  test('--rounds takes exactly that many', async () => {
    const report = await fakeRun([on('candidate', { lcp: 3000 })], { rounds: 25 });
    expect(report.tests[0].metrics.lcp).toMatchObject({ rounds: 25, verdict: 'worse' });
  });

  test('too few rounds reach no verdict, and say so', async () => {
    const report = await fakeRun([on('candidate', { lcp: 3000 })], { rounds: 3 });
    expect(report.tests[0].metrics.lcp).toMatchObject({ verdict: 'undecided', ruledOut: null });
    expect(headline(report)).toMatch(/^Not enough was measured to tell/);
    expect(report.meta.warnings[0].nextStep).toContain('--rounds 8');
  });

  test('--metric goes on past another regression', async () => {
    const load = (seed) => {
      const noise = noisy(100, seed);
      return (side) => ({ lcp: noise(side).lcp, tbt: side === 'candidate' ? 900 : 400 });
    };
    expect((await fakeRun([load(2)])).tests[0].rounds).toBe(9);
    expect((await fakeRun([load(2)], { focus: 'lcp' })).tests[0].rounds).toBeGreaterThan(9);
  });

  test('hopelessly noisy tests are mostly given up before the cap', async () => {
    const { tests } = await fakeRun(Array.from({ length: 20 }, (_, seed) => noisy(1000, seed)));
    expect(tests.filter(({ rounds }) => rounds < 40).length).toBeGreaterThan(10);
  });

  test('with a deadline, every test gets a look before the one in doubt gets more', async () => {
    const order = [];
    const logged = (name, load) => (side) => {
      if (order.at(-1) !== name) order.push(name);
      return load(side);
    };
    const loads = [logged('calm', noisy(70)), logged('wild', noisy(200)), logged('steady', steady)];
    await fakeRun(loads, { deadline: performance.now() + 60_000 });
    expect(order.slice(0, 4)).toEqual(['calm', 'wild', 'steady', 'wild']);
  });

  test('a test that time never reached is skipped, not passed', async () => {
    const slow = () => sleep(100, {});
    const report = await fakeRun([slow, slow], { deadline: performance.now() + 700 });
    expect(report.tests[1]).toMatchObject({
      chips: [{ tag: 'inconclusive' }],
      outcomes: [{ kind: 'skipped' }],
    });
  });

  test('the side that starts alternates', async () => {
    const { samples } = await fakeRun([steady], { rounds: 4 });
    const counted = samples['test-0'].filter(({ round }) => round > 0);
    expect(counted.map(({ side }) => side[0]).join('')).toBe('bccbbccb');
  });
});

describe('failing loads', () => {
  test('a page only on the candidate is new, with its own numbers', async () => {
    const isNew = on('baseline', failing('PAGE_NOT_FOUND'));
    const report = await fakeRun([steady, isNew]);
    expect(tagsOf(report.tests[1])).toEqual(['new']);
    expect(report.tests[1].metrics.lcp).toMatchObject({
      baseline: null,
      candidate: 1500,
      verdict: 'missing',
    });
    expect(report.summary.exitCode).toBe(0);
    expect((await fakeRun([isNew])).summary.exitCode).toBe(3);
  });

  test('a page on neither side fails a run, or alone measures nothing', async () => {
    const gone = () => failing('PAGE_NOT_FOUND');
    expect((await fakeRun([steady, gone])).summary.exitCode).toBe(1);
    expect((await fakeRun([gone])).summary.exitCode).toBe(3);
  });

  test.each([
    ['candidate', 'broken', 1],
    ['baseline', 'inconclusive', 3],
  ])('a %s that dies in mid-run', async (side, tag, exitCode) => {
    const dying = on(side, ({ round }) => (round > 4 ? failing('SERVER_UNREACHABLE') : {}));
    const report = await fakeRun([steady, dying]);
    expect(tagsOf(report.tests[1])).toEqual([tag]);
    expect(report.summary.exitCode).toBe(exitCode);
  });

  test('a failed round is taken again, whole, and rounds stay aligned', async () => {
    const load = (side, { round, attempt }) => {
      const drops = attempt === 1 && round === (side === 'baseline' ? 2 : 5);
      return drops ? failing('LOAD_FAILED') : { lcp: 1000 * round + 100 * attempt };
    };
    const [result] = (await fakeRun([load])).tests;
    expect(tagsOf(result)).toEqual(['flaky', 'no difference']);
    expect(result.metrics.lcp).toMatchObject({ interval: [0, 0], rounds: 9 });
  });

  test.each([
    ['is 2 s slower', { lcp: 3500 }],
    ['times out', failing('LOAD_TIMEOUT')],
    ['loses its LCP', { lcp: null }],
  ])('a candidate that %s on three loads in ten is a regression', async (_, bad) => {
    const report = await fakeRun([on('candidate', everyThirdOf(bad))]);
    expect(tagsOf(report.tests[0])).toContain('regression');
    expect(report.tests[0].intermittent).toMatchObject({ baseline: 0, verdict: 'worse' });
    expect(text(report)).toMatch(/Intermittent: .* LCP at p75: 1500 ms → \d+ ms/);
  });

  test('one bad load on the candidate alone is neither a regression nor no difference', async () => {
    const report = await fakeRun([
      on('candidate', ({ round }) => (round === 3 ? { lcp: 3500 } : {})),
    ]);
    expect(tagsOf(report.tests[0])).toEqual(['inconclusive']);
  });
});

test('a warm-up that counts stands for round 1, and the sides still take turns to start', async () => {
  const load = (side, { round }) => ({
    lcp: side === 'candidate' ? 2000 + round : 1500,
    isCounted: round === 0 || undefined,
  });
  const { tests, samples } = await fakeRun([load]);
  expect(tests[0].metrics.lcp).toMatchObject({ verdict: 'worse', rounds: 9 });
  const starters = samples['test-0'].filter((_, at) => at % 2 === 0);
  expect(starters.map(({ round, side }) => round + side[0]).join(' ')).toBe(
    '0b 2c 3b 4c 5b 6c 7b 8c 9b',
  );
});

test('a suspect test is not passed on a few lucky loads', async () => {
  const lateFault = on('candidate', ({ round }) => ({ lcp: round > 9 && round % 2 ? 2500 : 1500 }));
  const tagsWith = async (isSuspect) =>
    tagsOf((await fakeRun([lateFault], { isSuspect })).tests[0]);
  expect([await tagsWith(false), await tagsWith(true)]).toEqual([
    ['no difference'],
    ['regression'],
  ]);
});

test('with a time limit, a regression that is all but shown is confirmed before noise is chased', async () => {
  const order = [];
  const noting = (name, load) => (side, turn) => {
    if (turn.round > 8) order.push(name);
    return load(side, turn);
  };
  const loads = [noting('noisy', noisy(2000)), noting('slower', on('candidate', { lcp: 1600 }))];
  await fakeRun([...loads, ...Array(8).fill(steady)], { deadline: performance.now() + 60_000 });
  expect(order[0]).toBe('slower');
});
