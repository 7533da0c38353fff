import { orderOfRound } from './order.ts';
import { type Measurement, SAMPLE_VERSION, type Sample, WARM_UP_ROUND } from './sample.ts';

/** Measures one test. A browser, Lighthouse, a command and the tests' fakes all fit behind this. */
export interface Sampler<Side extends string = string, Detail = unknown> {
  /** Measures each side once, starting them in this order, and calls `record` as each ends. */
  measure(
    turn: { order: Side[]; round: number; attempt: number },
    record: (side: Side, measurement: Measurement<Detail>) => void,
  ): Promise<void>;
}

export interface RoundRules<Side extends string, Detail> {
  test: string;
  sides: readonly Side[];
  sampler: Sampler<Side, Detail>;
  onSample: (sample: Sample<Detail>) => void;
  /** Whether to take a round again, given the failed samples of its latest attempt. */
  shouldRetry: (failed: Sample<Detail>[]) => boolean;
}

/** Takes one round, whole, until every side works or it is given up. Returns whether it worked. */
export async function takeRound<Side extends string, Detail>(
  { test, sides, sampler, onSample, shouldRetry }: RoundRules<Side, Detail>,
  round = WARM_UP_ROUND,
): Promise<boolean> {
  for (let attempt = 1; ; attempt++) {
    const failed: Sample<Detail>[] = [];
    await sampler.measure({ order: orderOfRound(sides, round), round, attempt }, (side, seen) => {
      const sample = { version: SAMPLE_VERSION, test, side, round, attempt, ...seen } as const;
      if (sample.failure) failed.push(sample);
      onSample(sample);
    });
    if (failed.length === 0) return true;
    if (!shouldRetry(failed)) return false;
  }
}
