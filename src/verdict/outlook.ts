import { normalCdf, normalQuantile } from '../stats/distributions.ts';
import { hodgesLehmann } from '../stats/hodges-lehmann.ts';
import type { Look } from '../stats/looks.ts';
import { robustSpread, standardDeviation } from '../stats/summary.ts';

const HOPELESS_BELOW = 0.05;

/**
 * Whether the rounds that remain have a fair chance of settling an undecided metric.
 * A rough normal model is enough: giving up can only leave a verdict open, never make it wrong.
 */
export function couldStillSettle(
  differences: readonly number[],
  threshold: number,
  lastLook: Look,
): boolean {
  const taken = differences.length;
  if (taken >= lastLook.rounds) return false;
  const spread = Math.min(standardDeviation(differences), robustSpread(differences));
  if (!(spread > 0)) return true;

  const finalError = spread / Math.sqrt(lastLook.rounds);
  const changedFrom = Math.max(
    threshold,
    -normalQuantile(lastLook.differenceAlpha / 2) * finalError,
  );
  const sameUpTo = Math.max(0, threshold + normalQuantile(lastLook.equivalenceAlpha) * finalError);

  const estimate = hodgesLehmann(differences);
  const drift = spread * Math.sqrt(1 / taken - 1 / lastLook.rounds);
  const chanceWithin = (size: number) =>
    normalCdf((size - estimate) / drift) - normalCdf((-size - estimate) / drift);
  return 1 - chanceWithin(changedFrom) + chanceWithin(sameUpTo) >= HOPELESS_BELOW;
}
