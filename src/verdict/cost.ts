import type { RequestDetail } from '../browser/load-detail.ts';
import { hasChip } from './chips.ts';
import type { MetricResult } from './metric.ts';
import type { Report } from './report-schema.ts';

/** What some requests cost. In each metric the baseline is the site without them. */
export interface Cost {
  patterns: string[];
  tests: {
    name: string;
    viewport: { label: string };
    metrics: Record<string, MetricResult>;
    /** If so, part of the cost buys something that users see. */
    looksDifferent: boolean;
    /** Why the page does not work without them, if it does not. */
    neededBecause?: string;
  }[];
  runDir: string;
}

export interface Costs {
  /** Dearest first. */
  costs: Cost[];
  /** Lighter third parties that were left out of the ranking. */
  notMeasured: string[];
}

export function costOf(patterns: string[], { tests, meta }: Report): Cost {
  return {
    patterns,
    tests: tests.map((test) => {
      const failure = test.outcomes.find(({ kind }) => kind !== 'ok');
      return {
        name: test.name,
        viewport: test.viewport,
        metrics: test.metrics,
        looksDifferent: hasChip(test, 'visual change'),
        neededBecause: failure && (failure.error?.message ?? String(failure.summary.reason)),
      };
    }),
    runDir: meta.runDir,
  };
}

/** By proven harm, in thresholds; and where there is none, by weight. */
export function dearestFirst(costs: readonly Cost[]): Cost[] {
  const harm = ({ tests }: Cost) =>
    Math.max(
      0,
      ...tests
        .flatMap(({ metrics }) => Object.values(metrics))
        .filter(({ decides, verdict }) => decides && verdict === 'worse')
        .map(({ delta, threshold }) => (delta ?? 0) / (threshold || 1)),
    );
  const bytes = ({ tests }: Cost) =>
    Math.max(...tests.map(({ metrics }) => metrics.totalBytes?.delta ?? 0));
  return costs.toSorted((a, b) => harm(b) - harm(a) || bytes(b) - bytes(a));
}

/** The other hosts that these requests went to, heaviest first. Requests to the site are paths. */
export function thirdPartiesOf(requests: readonly RequestDetail[]): string[] {
  const bytes = new Map<string, number>();
  for (const request of requests.filter(
    ({ url, error }) => URL.canParse(url) && error !== 'blocked',
  )) {
    const { host } = new URL(request.url);
    bytes.set(host, (bytes.get(host) ?? 0) + request.bytes);
  }
  return [...bytes].sort((a, b) => b[1] - a[1]).map(([host]) => host);
}
