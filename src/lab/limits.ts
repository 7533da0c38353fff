import { usageError } from '../system/errors.ts';

export const MOST_VARIANTS = 26;
export const MOST_ROUNDS = 10_000;
export const MOST_JOBS = 64;
export const DEFAULT_MAX_ROUNDS = 40;
export const DEFAULT_TIMEOUT_MS = 5 * 60_000;
export const LONGEST_TIMEOUT_MS = 24 * 3_600_000;

/** Refuses a number that is out of range. One that was not given passes. */
export function requireWithin(
  what: string,
  value: number | undefined,
  least: number,
  most: number,
) {
  if (value === undefined || (value >= least && value <= most)) return;
  throw usageError(
    'OUT_OF_RANGE',
    `${what} is ${value}, which is out of range.`,
    `Give ${least} to ${most}.`,
  );
}
