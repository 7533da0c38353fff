export const SAMPLE_VERSION = 1;

/** Loads or runs that come before the counted rounds carry this round number. */
export const WARM_UP_ROUND = 0;

/** Why a load or run does not count. */
export interface Failure {
  code: string;
  message: string;
  nextStep: string;
  /** For a scenario: its last annotation, the `file:line` that threw, and a picture of the page. */
  annotation?: string;
  source?: string;
  screenshot?: string;
}

/** What one load or run gave. */
export interface Measurement<Detail = unknown> {
  /** Null is "no value", and is never read as zero. */
  metrics: Record<string, number | null>;
  failure?: Failure;
  /** On a warm-up that was as good as any later round. It stands for round 1. */
  isCounted?: true;
  /** Whatever else the sampler saw. The statistics never read it. */
  detail?: Detail;
}

/** One line of a sample file. */
export interface Sample<Detail = unknown> extends Measurement<Detail> {
  version: typeof SAMPLE_VERSION;
  test: string;
  side: string;
  round: number;
  /** From 1. When a side fails, the whole round is taken again. */
  attempt: number;
}

/** Both sides of one attempt at one round. */
export interface Pair<Detail = unknown> {
  baseline: Sample<Detail>;
  candidate: Sample<Detail>;
}

/** Pairs the samples of one test by round and attempt, so a lost sample misaligns nothing. */
export function pairUp<Detail>(
  samples: readonly Sample<Detail>[],
  baselineSide = 'baseline',
  candidateSide = 'candidate',
): Pair<Detail>[] {
  const keyOf = ({ round, attempt }: Sample) => `${round}/${attempt}`;
  const candidates = new Map(
    samples.filter(({ side }) => side === candidateSide).map((sample) => [keyOf(sample), sample]),
  );
  return samples.flatMap((baseline) => {
    const candidate = baseline.side === baselineSide && candidates.get(keyOf(baseline));
    return candidate ? [{ baseline, candidate }] : [];
  });
}

/** Whether a pair is evidence: a counted round in which both sides worked. */
export function isUsable({ baseline, candidate }: Pair): boolean {
  const isCounted = baseline.round !== WARM_UP_ROUND || baseline.isCounted === true;
  return isCounted && !baseline.failure && !candidate.failure;
}
