// Takes rounds until every test is settled or time is up. It knows samplers, not browsers.
import { SIDES, type SideName } from '../config/sides.ts';
import { type Sampler, takeRound } from '../sampling/rounds.ts';
import { type Sample, WARM_UP_ROUND } from '../sampling/sample.ts';
import { lastLook, lookFor } from '../stats/looks.ts';
import type { RunContext } from '../system/context.ts';
import { shouldRetry } from '../verdict/load-failures.ts';
import type { MetricResult } from '../verdict/metric.ts';
import { isRegression, judgeTiming, type Timing } from '../verdict/timing.ts';
import type { TimingPlan } from '../verdict/timing-plan.ts';

/** A fault on three loads in ten stays hidden for 8 rounds one time in 17, and for 16 one in 300. */
const ROUNDS_TO_CLEAR_A_SUSPECT = 16;

export interface TimedTest<Detail = unknown> {
  id: string;
  /** What progress messages call it. */
  label: string;
  sampler: Sampler<SideName, Detail>;
  /** There is other evidence of a change that may show on only some loads. */
  isSuspect?: boolean;
}

interface TestState<Detail> extends TimedTest<Detail> {
  /** Without their detail, and dropped once the test is final, so that memory stays flat. */
  samples: Sample[];
  rounds: number;
  doubt: number;
}

export interface TimingRun<Detail> {
  plan: TimingPlan;
  onSample: (sample: Sample<Detail>) => void;
  /** On the clock of `performance.now()`. No round starts that would end after it. */
  deadline?: number;
}

/** Returns whether every test was settled in time. */
export async function timeTests<Detail>(
  tests: readonly TimedTest<Detail>[],
  { plan, onSample, deadline = Infinity }: TimingRun<Detail>,
  { signal, onProgress }: Pick<RunContext, 'signal' | 'onProgress'>,
): Promise<boolean> {
  const maxRounds = lastLook(plan.looks).rounds;
  const open: TestState<Detail>[] = tests.map((test) => ({
    ...test,
    samples: [],
    rounds: 0,
    doubt: Infinity,
  }));
  const pace = { rounds: 0, totalMs: 0 };
  const roundMs = () => pace.totalMs / Math.max(1, pace.rounds);

  async function take(test: TestState<Detail>, round: number): Promise<boolean> {
    signal.throwIfAborted();
    const roundsLeft = open.reduce((total, { rounds }) => total + maxRounds - rounds, 0);
    const stage = round === WARM_UP_ROUND ? 'warming up' : `round ${round} of up to ${maxRounds}`;
    onProgress({
      kind: 'status',
      message: `${test.label}: ${stage} (${tests.length - open.length}/${tests.length} tests done)`,
      secondsLeft: Math.min(roundsLeft * roundMs(), deadline - performance.now()) / 1000,
    });
    const record = (sample: Sample<Detail>) => {
      onSample(sample);
      test.samples.push({ ...sample, detail: undefined });
    };
    return takeRound(
      { test: test.id, sides: SIDES, sampler: test.sampler, onSample: record, shouldRetry },
      round,
    );
  }

  /** Brings a test to its next look. Returns false when time ran out first. */
  async function advance(test: TestState<Detail>): Promise<boolean> {
    const target = lookFor(plan.looks, test.rounds + 1).rounds;
    let works = test.rounds > 0 || (await take(test, WARM_UP_ROUND));
    if (test.rounds === 0 && test.samples.some(({ isCounted }) => isCounted)) test.rounds = 1;
    while (works && test.rounds < target) {
      const startedAt = performance.now();
      if (startedAt + roundMs() > deadline) return false;
      works = await take(test, ++test.rounds);
      pace.rounds++;
      pace.totalMs += performance.now() - startedAt;
    }
    return true;
  }

  while (open.length > 0 && performance.now() + roundMs() <= deadline) {
    // With no deadline, finish each test in turn. With one, serve the test most in doubt.
    const test = open.reduce((a, b) => (deadline < Infinity && b.doubt > a.doubt ? b : a));
    if (!(await advance(test))) return false;
    const timing = judgeTiming(test.samples, plan);
    test.doubt = doubtOf(timing);
    const isCleared =
      !test.isSuspect || test.rounds >= Math.min(maxRounds, ROUNDS_TO_CLEAR_A_SUSPECT);
    if (timing.isFinal && (isCleared || timing.breakdown || isRegression(timing)))
      open.splice(open.indexOf(test), 1);
  }
  return open.length === 0;
}

/** The largest regression that could still be hiding, in thresholds. One all but shown comes first. */
function doubtOf({ metrics }: Timing): number {
  const undecided = Object.values(metrics).filter(
    ({ decides, verdict }) => decides && verdict === 'undecided',
  );
  const isAllButShown = ({ interval, threshold }: MetricResult) =>
    interval !== null && interval[0] >= (threshold ?? 0) && interval[0] > 0;
  if (undecided.some(isAllButShown)) return Number.MAX_VALUE;
  return Math.max(
    0,
    ...undecided.map(({ ruledOut, threshold }) => (ruledOut ?? 0) / (threshold || 1)),
  );
}
