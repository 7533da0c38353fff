/** The share of events that we suppose falls on the faulty side, when one side is faulty. */
const FAULTY_SHARE = 0.95;

/**
 * A p-value for "events fall on both sides alike", against "they fall on the suspect".
 * It is one over a likelihood ratio, so by Ville's inequality it holds however often we look.
 */
export function lopsidedP(onSuspect: number, onOther: number): number {
  const logRatio =
    onSuspect * Math.log(2 * FAULTY_SHARE) + onOther * Math.log(2 * (1 - FAULTY_SHARE));
  return Math.min(1, Math.exp(-logRatio));
}
