// What the report draws of one test's samples.

import type { LoadDetail } from '../../browser/load-detail.ts';
import { SIDES } from '../../config/sides.ts';
import type { TimingEvidence } from '../../report/site/timing-sections.ts';
import { isUsable, type Pair, pairUp, type Sample } from '../../sampling/sample.ts';
import { sum } from '../../stats/summary.ts';
import { matchRequests } from '../../verdict/causes/matching.ts';
import { valuesOf } from '../../verdict/metric.ts';
import type { TestResult } from '../../verdict/report-schema.ts';

export function timingEvidence(test: TestResult, samples: Sample<LoadDetail>[]): TimingEvidence {
  const pairs = pairUp(samples);
  const usable = pairs.filter(isUsable);
  const distance = (pair: Pair) => distanceFromMedians(pair, test);
  const [pair] = (usable.length > 0 ? usable : pairs).toSorted((a, b) => distance(a) - distance(b));
  return {
    valuesOf: (metric) => valuesOf(usable, metric),
    // A waterfall shows when everything happened, gains included.
    typical: pair && !test.heldOut && !test.unchanged ? waterfallOf(pair) : undefined,
  };
}

/** In thresholds, over the metrics that decide. */
function distanceFromMedians(pair: Pair, { metrics }: TestResult): number {
  const deciding = Object.entries(metrics).filter(([, { decides }]) => decides);
  const gaps = deciding.flatMap(([name, metric]) =>
    SIDES.map(
      (side) =>
        Math.abs((pair[side].metrics[name] ?? 0) - (metric[side] ?? 0)) / (metric.threshold || 1),
    ),
  );
  return sum(gaps);
}

function waterfallOf(pair: Pair<LoadDetail>): TimingEvidence['typical'] {
  const loads = SIDES.filter((side) => pair[side].detail).map((side) => {
    const { metrics, detail } = pair[side];
    return { side, fcp: metrics.fcp, lcp: metrics.lcp, lcpUrl: detail?.lcp?.url };
  });
  const rows = matchRequests(
    pair.baseline.detail?.requests ?? [],
    pair.candidate.detail?.requests ?? [],
  );
  return rows.length > 0 ? { round: pair.baseline.round, rows, loads } : undefined;
}
