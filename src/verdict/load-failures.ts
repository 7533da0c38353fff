// When to try a failed load again, and what it means when trying has not helped.
import { type Failure, type Pair, type Sample, WARM_UP_ROUND } from '../sampling/sample.ts';

/** A page that has worked gets more tries: six failures running are rare even at three in ten. */
const ATTEMPTS_IN_A_ROUND = 6;
const ATTEMPTS_IN_WARM_UP = 4;
const ATTEMPTS_BY_CODE: Record<string, number> = {
  PAGE_NOT_FOUND: 1,
  BAD_CERTIFICATE: 1,
  ACCESS_DENIED: 1,
  SIGN_IN_PAGE: 1,
  RESPONSE_TOO_LARGE: 1,
  SERVER_UNREACHABLE: 2,
  BLANK_PAGE: 2,
  STEP_FAILED: 2,
  PAGE_HUNG: 2,
};

/** The failure is the server's or the connection's, and says nothing about the page. */
export function isOutage({ code }: Failure): boolean {
  return code === 'SERVER_UNREACHABLE' || code === 'BAD_CERTIFICATE';
}

export function shouldRetry(
  failed: readonly Pick<Sample, 'round' | 'attempt' | 'failure'>[],
): boolean {
  return failed.every(({ round, attempt, failure }) =>
    round === WARM_UP_ROUND
      ? attempt < (ATTEMPTS_BY_CODE[failure?.code ?? ''] ?? ATTEMPTS_IN_WARM_UP)
      : attempt < ATTEMPTS_IN_A_ROUND,
  );
}

export interface Breakdown {
  /**
   * `broken`: the candidate fails where the baseline works. `new`: the other way round.
   * `both-broken`: neither works. `baseline-lost`: the baseline went away, so nothing can be said.
   */
  kind: 'broken' | 'new' | 'both-broken' | 'baseline-lost';
  side: 'baseline' | 'candidate' | 'both';
  failure: Failure;
}

/** What a lasting failure means. `baselineHasWorked` tells an outage from a page that is new. */
export function breakdownOf(
  failures: { baseline?: Failure; candidate?: Failure },
  baselineHasWorked: boolean,
): Breakdown | undefined {
  const { baseline, candidate } = failures;
  if (baseline && candidate) return { kind: 'both-broken', side: 'both', failure: candidate };
  if (candidate) return { kind: 'broken', side: 'candidate', failure: candidate };
  if (!baseline) return undefined;
  const isNew = !baselineHasWorked && !isOutage(baseline);
  return { kind: isNew ? 'new' : 'baseline-lost', side: 'baseline', failure: baseline };
}

/** Why a test's sampling was given up, if it was. */
export function findBreakdown(pairs: readonly Pair[]): Breakdown | undefined {
  const last = pairs.at(-1);
  if (!last) return undefined;
  const failed = [last.baseline, last.candidate].filter(({ failure }) => failure);
  // The run stopped, on Ctrl-C or for lack of time, in the middle of retrying a page that works.
  if (last.baseline.round !== WARM_UP_ROUND && shouldRetry(failed)) return undefined;
  return breakdownOf(
    { baseline: last.baseline.failure, candidate: last.candidate.failure },
    pairs.some(({ baseline }) => !baseline.failure),
  );
}

/** The first warm-up only finds out whether a resource always fails, so it proves nothing. */
export function isProbing({ baseline, candidate }: Pair): boolean {
  const isFirst = baseline.round === WARM_UP_ROUND && baseline.attempt === 1;
  return (
    isFirst && [baseline, candidate].some(({ failure }) => failure?.code === 'REQUEST_DROPPED')
  );
}
