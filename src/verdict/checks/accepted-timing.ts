// A slowdown that was accepted. Timings never repeat exactly, so an acceptance holds a limit.
import type { ChipTag } from '../chips.ts';
import type { MetricResult } from '../metric.ts';
import { type Claims, ofCategory } from './acceptance.ts';
import type { CheckRecord } from './record.ts';

interface Timed {
  metrics: Record<string, MetricResult>;
  intermittent?: { verdict: string };
}

/**
 * The deciding metrics that are worse, and those that seem to be: a test stops at the first
 * regression, and the next run may well settle another metric first.
 */
export function timingClaims({ metrics }: Timed, record: CheckRecord | undefined): Claims {
  const deciding = Object.entries(metrics).filter(([, { decides }]) => decides);
  if (!deciding.some(([, { verdict }]) => verdict === 'worse')) return [];
  return deciding.flatMap(([metric, { baseline, delta, threshold, verdict, unit }]) => {
    if (baseline === null || delta === null || threshold === null) return [];
    if (verdict !== 'worse' && !(verdict === 'undecided' && delta > threshold / 2)) return [];
    const coveredBy = ofCategory(record?.acceptances ?? [], 'perf').find((accepted) => {
      // Without git, a baseline that has become as slow is the only sign that it has the change.
      const hasLapsed =
        !record?.isBaselineKnown && baseline > accepted.baseline + accepted.delta / 2;
      // A slower machine stretches the baseline and the change alike.
      const stretch = accepted.baseline > 0 && unit === 'ms' ? baseline / accepted.baseline : 1;
      return (
        accepted.metric === metric && !hasLapsed && delta <= accepted.upTo * Math.max(1, stretch)
      );
    });
    const what = `${metric} +${Number(delta.toPrecision(3))} ${unit}`.trim();
    const upTo = Number((delta + Math.max(threshold, delta / 5)).toPrecision(3));
    return [{ difference: { category: 'perf', what, metric, baseline, delta, upTo }, coveredBy }];
  });
}

/** A timing stage's chips, with `accepted` for `regression` if all that is worse is covered. */
export function withAcceptedTiming(
  chips: ChipTag[],
  timed: Timed,
  record: CheckRecord | undefined,
): ChipTag[] {
  const worse = timingClaims(timed, record).filter(
    ({ difference }) =>
      difference.category === 'perf' && timed.metrics[difference.metric]?.verdict === 'worse',
  );
  const isCovered = worse.length > 0 && worse.every(({ coveredBy }) => coveredBy);
  if (!isCovered || timed.intermittent?.verdict === 'worse') return chips;
  // The test stopped at the accepted change, and may have left another metric open.
  const isOpen = Object.values(timed.metrics).some(
    ({ decides, verdict }) => decides && verdict === 'undecided',
  );
  const accepted: ChipTag[] = isOpen ? ['accepted', 'inconclusive'] : ['accepted'];
  return chips.flatMap((chip) => (chip === 'regression' ? accepted : chip));
}
