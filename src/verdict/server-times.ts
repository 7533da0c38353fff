// Whether two servers that send the same bytes also take the same time over them.
import { type Look, lastLook, singleLook } from '../stats/looks.ts';
import { differencesOf, judgeMetric, type PairedValues } from './metric.ts';
import { SHOWN_TIME } from './site-metrics.ts';
import type { TimingPlan } from './timing-plan.ts';

/** Enough to meet, 99 times in 100, a server that is slow on three requests in ten. */
export const SERVER_ROUNDS = 13;
/** One round this many margins apart is no chance hiccup that we may pass over. */
const OUTLIER_MARGINS = 4;
/** No budget for a difference: that is for real loads to find. */
const LOOK: Look = lastLook(singleLook(0, SERVER_ROUNDS));

/** Half the smallest threshold in time, so that what passes here could not have failed a load. */
export function serverMarginOf({ rules }: TimingPlan): number {
  const times = [SHOWN_TIME, ...Object.values(rules)].filter(({ unit }) => unit === 'ms');
  return Math.min(...times.map(({ threshold }) => threshold.absolute)) / 2;
}

export function isSameTime(times: PairedValues, marginMs: number): boolean {
  const rule = { ...SHOWN_TIME, threshold: { absolute: marginMs, relative: 0 } };
  return (
    judgeMetric(times, rule, LOOK).verdict === 'same' &&
    differencesOf(times).every((gap) => Math.abs(gap) <= OUTLIER_MARGINS * marginMs)
  );
}
