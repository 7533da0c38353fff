// A battery with no browser: a seeded sampler, and pages that look the same on both sides.
import { timeTests } from '../../src/compare/timing.ts';
import { configSchema } from '../../src/config/schema.ts';
import { checkRounds } from '../../src/experiments/battery/battery.ts';
import { batteryTests } from '../../src/experiments/battery/conditions.ts';
import { candidateNamed } from '../../src/experiments/candidate.ts';
import { isUsable, pairUp } from '../../src/sampling/sample.ts';
import { seededRandom } from '../../src/stats/random.ts';
import { runContext } from '../../src/system/context.ts';
import { gradeBattery } from '../../src/verdict/gates/grade.ts';
import { judgeTest } from '../../src/verdict/test.ts';
import { planTiming } from '../../src/verdict/timing-plan.ts';
import { NOISE } from '../support/noise.ts';

export const HERO = { element: 'main > img', text: '', url: '/hero.png', size: 120_000 };
export const WORDS = 'high water comes twice a day and fifty minutes later each'.split(' ');

export const detail = (changes = {}) => ({
  watchedMs: 1500,
  lcp: HERO,
  consoleErrors: [],
  requests: [],
  scripts: [],
  shifts: [],
  ...changes,
});

const inspection = (changes = {}) => ({
  lcp: HERO,
  lcpMs: 1000,
  settledMs: 3000,
  inputMs: 5000,
  tasks: [],
  scripts: [],
  consoleErrors: [],
  firstScreen: { words: WORDS, images: 1, cells: Array(480).fill(200) },
  wholePage: { words: WORDS, images: 1 },
  ...changes,
});

/** `changes` has, by side, what differs in ordinary visits; by `test`, in a test browser's. */
export function probe({ baseline = {}, candidate = {}, test = {} } = {}) {
  const twice = (...changes) => [0, 1].map(() => inspection(Object.assign({}, ...changes)));
  return {
    ordinary: { baseline: twice(baseline), candidate: twice(candidate) },
    testBrowser: {
      baseline: twice(baseline, test.baseline),
      candidate: twice(candidate, test.candidate),
    },
    cloaking: { method: 'exactly', differences: [] },
  };
}

/** `load({ side, page, arm, round })` gives what one load measured. */
function timedBy(load) {
  return ({ settings: { id, name }, arm }) => ({
    id,
    label: name,
    sampler: {
      async measure({ order, round }, record) {
        for (const side of order) {
          record(side, { detail: detail(), ...load({ side, page: name, arm, round }) });
        }
      },
    },
  });
}

/** Loads whose LCP is lower on the candidate by `gain(page)` percent, with `spread` percent of noise. */
export function noisyLoads({ gain = () => 0, spread = 2, noise = NOISE.normal, seed = 1 } = {}) {
  const random = seededRandom(seed);
  let time = 0;
  return ({ side, page }) => {
    const lcp = 1000 * (1 - (side === 'candidate' ? gain(page) : 0) / 100);
    return {
      metrics: { lcp: Math.round(lcp * Math.exp((spread * noise(random, time++ % 24)) / 100)) },
    };
  };
}

/** Stands in for `openRig`. The candidate's files are real, and come from git. */
export function fakeRig(load, { smokeFailure = undefined, probeOf = () => probe() } = {}) {
  return async ({ project, sides }, { cwd }) => ({
    sides: {
      baseline: { label: sides.baseline, url: 'http://127.0.0.1/' },
      candidate: { label: sides.candidate, url: 'http://127.0.0.1/' },
      warnings: [],
    },
    browserVersion: '1.2.3',
    candidate: await candidateNamed(sides.candidate, project, cwd),
    start: async () => ({ timed: timedBy(load), probe: async () => probeOf() }),
    smoke: async () => smokeFailure,
    close: async () => {},
  });
}

/** Plans a battery once, and returns a function that samples and grades it in memory. */
export function batteryInMemory({
  pages = 1,
  bar = 0.05,
  config: given = {},
  targets = pages,
} = {}) {
  const config = configSchema.parse(given);
  const names = Array.from({ length: pages }, (_, index) => `/${index}`);
  const scenarios = names.map((name) => ({ name, journey: { path: name } }));
  const planned = batteryTests(scenarios, names.slice(0, targets), config);
  const rounds = checkRounds(undefined, planned, bar, config);
  const timing = planTiming(
    config,
    planned.map(({ settings }) => settings),
    { rounds },
  );
  const alike = probe();

  return async (load, { page = alike, declared = [], seed = 1, ...more } = {}) => {
    const tests = [];
    for (const test of planned) {
      const samples = [];
      const onSample = (sample) => samples.push(sample);
      await timeTests([timedBy(load)(test)], { plan: timing, onSample }, runContext());
      const { settings, arm, isTarget } = test;
      const { result } = judgeTest(settings, { samples }, timing);
      const pairs = pairUp(samples).filter(isUsable);
      tests.push({ ...settings, page: settings.name, arm, isTarget, result, pairs });
    }
    const evidence = {
      plan: { rounds, seed, declared, limits: config.experiments.gates, hasSmoke: true },
      tests,
      probes: Object.fromEntries(names.map((name) => [name, page])),
      ending: { smokeFailure: more.smokeFailure },
    };
    const objective = more.objective ?? { profile: 'lcp', metric: 'lcp', smallestEffect: 3 };
    return gradeBattery(evidence, { kind: 'run', objective, bar }, Math.ceil(50 / bar));
  };
}

export const failedGates = ({ gates }) =>
  gates.filter(({ status }) => status === 'fail').map(({ name }) => name);

/** The shares of `trials` that were promoted, and that cleared the bar. */
export async function simulate({ trials, loads, ...battery }) {
  const run = batteryInMemory(battery);
  const shares = { promoted: 0, significant: 0 };
  for (let seed = 1; seed <= trials; seed++) {
    const grade = await run(noisyLoads({ ...loads(seed), seed: seed * 7919 }), { seed });
    if (grade.outcome === 'PROMOTE') shares.promoted += 1 / trials;
    if (grade.effect.pValue <= grade.bar) shares.significant += 1 / trials;
  }
  return shares;
}
