// Whole runs on a fake sampler, with the real scheduler, stopping rule and verdicts.
import { timeTests } from '../../src/compare/timing.ts';
import { configSchema } from '../../src/config/schema.ts';
import { PRESET_SCREENS, withThrottling } from '../../src/config/viewports.ts';
import { seededRandom } from '../../src/stats/random.ts';
import { runContext } from '../../src/system/context.ts';
import { judgeRun } from '../../src/verdict/run.ts';
import { judgeTest } from '../../src/verdict/test.ts';
import { planTiming } from '../../src/verdict/timing-plan.ts';
import { NOISE } from './noise.ts';

const STEADY = { lcp: 1500, fcp: 900, tbt: 400, cls: 0 };

export const failing = (code) => ({ failure: { code, message: code, nextStep: 'Mend it.' } });

/** Each of `loads` is one test: a `(side, turn)` that gives metrics beyond `STEADY`, or a failure. */
export async function fakeRun(
  loads,
  { config = {}, strict = false, deadline, isSuspect, ...planned } = {},
) {
  const tests = loads.map((_, index) => ({
    id: `test-${index}`,
    name: `/${index}`,
    path: `/${index}`,
    hasSteps: false,
    viewport: withThrottling(PRESET_SCREENS.phone),
    categories: ['perf'],
  }));
  const timing = planTiming(configSchema.parse(config), tests, planned);
  const samples = Object.fromEntries(tests.map(({ id }) => [id, []]));
  const samplerOf = (load) => ({
    async measure(turn, record) {
      for (const side of turn.order) {
        const { failure, isCounted, ...metrics } = await load(side, turn);
        record(side, { metrics: failure ? {} : { ...STEADY, ...metrics }, failure, isCounted });
      }
    },
  });
  await timeTests(
    tests.map(({ id }, index) => ({ id, label: id, isSuspect, sampler: samplerOf(loads[index]) })),
    { plan: timing, deadline, onSample: (sample) => samples[sample.test].push(sample) },
    runContext(),
  );
  const judged = tests.map((test) => judgeTest(test, { samples: samples[test.id] }, timing));
  const meta = { baseline: 'a', candidate: 'b' };
  return {
    ...judgeRun({ meta, strict, tests, timing }, judged, { interrupted: false }, '.'),
    samples,
  };
}

/** Every deciding metric is noisy, each on its own. `spreadMs` is that of a round's difference. */
export function noisyLoad(random, { noise = 'normal', spreadMs, lcpChangeMs = 0 }) {
  let time = 0;
  return (side) => {
    time++;
    const draw = () => (NOISE[noise](random, time) * spreadMs) / Math.SQRT2;
    return {
      lcp: STEADY.lcp + draw() + (side === 'candidate' ? lcpChangeMs : 0),
      fcp: STEADY.fcp + draw(),
      tbt: STEADY.tbt + draw(),
      cls: 0.5 + draw() / 1000,
    };
  };
}

export const tagsOf = ({ chips }) => chips.map(({ tag }) => tag);

/** The share of simulated runs in which some test has one of these chips. */
export async function shareOfRuns(tags, { runs, tests = 1, seed = 1, ...conditions }) {
  const random = seededRandom(seed);
  let count = 0;
  for (let run = 0; run < runs; run++) {
    const report = await fakeRun(
      Array.from({ length: tests }, () => noisyLoad(random, conditions)),
    );
    count += report.tests.some((test) => tagsOf(test).some((tag) => tags.includes(tag)));
  }
  return count / runs;
}
