import type { LoadDetail } from '../browser/load-detail.ts';
import { pageSampler } from '../browser/page-sampler.ts';
import { labelOf } from '../compare/session.ts';
import type { PlannedTest } from '../compare/tests.ts';
import { takeRound } from '../sampling/rounds.ts';
import { type Sample, WARM_UP_ROUND } from '../sampling/sample.ts';
import { shouldRetry } from '../verdict/load-failures.ts';
import type { OpenSite } from './open-site.ts';

/** A warm-up, then `count` loads as a comparison takes them. If it gave up, the last has a failure. */
export async function timeLoads(
  { browser, access, side, mask, project, signal, onProgress }: OpenSite,
  test: PlannedTest,
  count: number,
  keep?: (sample: Sample<LoadDetail>) => void,
): Promise<Sample<LoadDetail>[]> {
  const samples: Sample<LoadDetail>[] = [];
  const sampler = pageSampler({
    browser,
    sites: { baseline: access, candidate: access },
    viewport: test.settings.viewport,
    journey: test.scenario.journey,
    timeoutMs: project.config.loadTimeoutMs,
    mask,
    signal,
  });
  const onSample = (sample: Sample<LoadDetail>) => {
    samples.push(sample);
    keep?.(sample);
  };
  const rules = { test: test.settings.id, sides: [side], sampler, onSample, shouldRetry };
  for (let round = WARM_UP_ROUND; round <= count; round++) {
    const step = round === WARM_UP_ROUND ? 'warming up' : `load ${round} of ${count}`;
    onProgress({ kind: 'status', message: `${labelOf(test)}: ${step}` });
    if (!(await takeRound(rules, round))) break;
  }
  return samples;
}
