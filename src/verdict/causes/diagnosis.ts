// Where the time goes on one side, for someone who has not changed anything yet.
import type { LoadDetail } from '../../browser/load-detail.ts';
import type { Measurement } from '../../sampling/sample.ts';
import { isLoad, type Load, lcpPhases, medianLoad, shiftsByElement } from './loads.ts';
import { rounded, typical } from './paired.ts';
import { amountsOf, type Resource, resourcesOf } from './resources.ts';
import type { Diagnosis } from './schema.ts';

const MAX_LISTED = 10;

/** From the loads of one side, of which the failed ones are passed over. Null if all failed. */
export function diagnose(measurements: readonly Measurement<LoadDetail>[]): Diagnosis | null {
  const loads = measurements.filter(isLoad);
  if (loads.length === 0) return null;
  const resources = resourcesOf(loads);
  const shifts = loads.map(shiftsByElement);
  const endOf = ({ rounds }: Resource) =>
    typical(
      rounds.map((each, round) => each && (each.end ?? 0) + (loads[round]?.metrics.ttfb ?? 0)),
    );
  return {
    lcp: largestPaint(medianLoad(loads, 'lcp')),
    blockingRequests: resources
      .filter(({ isBlocking, isUsual }) => isBlocking && isUsual)
      .map((each) => ({
        name: each.name,
        url: each.url,
        bytes: each.bytes,
        endMs: Math.round(endOf(each)),
      }))
      .sort((a, b) => b.endMs - a.endMs),
    scripts: largest(
      resources.map((each) => ({
        name: each.isPage ? 'inline scripts' : each.name,
        url: each.url,
        ms: Math.round(typical(amountsOf(each, 'scriptMs', loads))),
      })),
      ({ ms }) => ms,
    ),
    shifts: largest(
      [...new Set(shifts.flatMap((each) => [...each.keys()]))].map((element) => ({
        element,
        value: rounded(typical(shifts.map((each) => each.get(element) ?? 0))),
      })),
      ({ value }) => value,
    ),
  };
}

function largestPaint(load: Load | undefined): Diagnosis['lcp'] {
  const phases = load && lcpPhases(load);
  if (!phases || !load.detail.lcp) return null;
  const { element, text, url } = load.detail.lcp;
  return { element, text, url, ms: Math.round(load.metrics.lcp ?? 0), phases };
}

/** The items of some size, the largest first. */
export function largest<T>(items: T[], sizeOf: (item: T) => number, most = MAX_LISTED): T[] {
  return items
    .filter((item) => sizeOf(item) > 0)
    .sort((a, b) => sizeOf(b) - sizeOf(a))
    .slice(0, most);
}
