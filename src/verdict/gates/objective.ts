// Did the change gain what it set out to?
import type { Profile } from '../../config/experiment-settings.ts';
import type { MetricName } from '../../config/measurement-settings.ts';
import { bootstrapMedian } from '../../stats/bootstrap.ts';
import { median } from '../../stats/summary.ts';
import { valuesOf } from '../metric.ts';
import { labelOf, SITE_METRICS } from '../site-metrics.ts';
import { amount, type Evidence, signed, type TestEvidence } from './evidence.ts';
import {
  type Effect,
  type Gate,
  type Grade,
  gate,
  type Objective,
  skipped,
} from './grade-schema.ts';

export const BUILT_IN_PROFILES = {
  lcp: { metric: 'lcp', smallestEffect: 3 },
  fcp: { metric: 'fcp', smallestEffect: 3 },
  responsiveness: { metric: 'tbt', smallestEffect: 50 },
  inp: { metric: 'inp', smallestEffect: 24 },
  cls: { metric: 'cls', smallestEffect: 0.02 },
} satisfies Record<string, Profile>;

const CAN_BE_ZERO: MetricName[] = ['tbt', 'cls', 'inp', 'jsBytes'];

export function effectUnit(metric: MetricName): string {
  return CAN_BE_ZERO.includes(metric) ? SITE_METRICS[metric].unit : '%';
}

/** A test's change in each round that has the metric on both sides. */
export function changesOf({ pairs }: TestEvidence, metric: MetricName): number[] {
  return valuesOf(pairs, metric).flatMap(({ baseline, candidate }) => {
    if (baseline === null || candidate === null) return [];
    if (CAN_BE_ZERO.includes(metric)) return [candidate - baseline];
    return baseline > 0 ? [(100 * (candidate - baseline)) / baseline] : [];
  });
}

export function judgeObjective(
  { tests, plan }: Evidence,
  { metric, smallestEffect }: Objective,
  bar: number,
  resamples?: number,
): Pick<Grade, 'effect' | 'pages' | 'gates'> {
  const unit = effectUnit(metric);
  const targetsIn = (arm: string | null) =>
    tests
      .filter((test) => test.isTarget && test.arm === arm)
      .map((test) => ({ page: test.page, changes: changesOf(test, metric) }))
      .filter(({ changes }) => changes.length > 0);
  const targets = targetsIn(null);
  if (targets.length === 0) {
    const fault = `No target page has a value of ${labelOf(metric)} on both sides.`;
    return { effect: null, pages: [], gates: [gate('significance', [fault], '')] };
  }

  const groups = targets.map(({ changes }) => changes);
  const estimate = bootstrapMedian(groups, { level: bar, seed: plan.seed, resamples });
  const { value, low, high, pValue } = estimate;
  const interval: Effect['interval'] = Number.isFinite(low - high) ? [low, high] : null;
  const pages = estimate.isClustered ? 'pages resampled' : 'pages as fixed strata';
  const arms = [...new Set(tests.flatMap(({ arm }) => arm ?? []))].map((arm) => ({
    arm,
    value: median(targetsIn(arm).map(({ changes }) => median(changes))),
  }));
  return {
    effect: { unit, value, interval, pValue },
    pages: targets.map(({ page, changes }) => ({ page, value: median(changes) })),
    gates: [
      whether(
        'significance',
        pValue <= bar,
        `p = ${amount(pValue)} against a bar of ${amount(bar)}, with ${pages}.`,
      ),
      whether(
        'effect-size',
        value <= -smallestEffect,
        `${labelOf(metric)} changed by ${signed(value, unit)}; it must fall by ${amount(smallestEffect, unit)}.`,
      ),
      armsGate(arms, unit),
    ],
  };
}

function whether(name: Gate['name'], holds: boolean, evidence: string): Gate {
  return gate(name, holds ? [] : [evidence], evidence);
}

function armsGate(arms: { arm: string; value: number }[], unit: string): Gate {
  if (arms.length === 0) return skipped('arms', 'The config has no arms.');
  const each = arms.map(
    ({ arm, value }) => `${arm}: ${Number.isNaN(value) ? 'no value' : signed(value, unit)}`,
  );
  return whether(
    'arms',
    arms.every(({ value }) => value < 0),
    `${each.join('; ')}.`,
  );
}
