/** The smallest change that matters: the larger of `absolute` and `relative` times the baseline. */
export interface Threshold {
  absolute: number;
  relative: number;
  /** A smaller change matters too if it crosses one of `edges` and is at least `visible`. */
  crossing?: { edges: readonly number[]; visible: number };
}

/** How far a value can rise, and fall, before it matters. */
export interface Margins {
  up: number;
  down: number;
}

export function marginsAround(baseline: number, threshold: Threshold): Margins {
  const plain = Math.max(threshold.absolute, threshold.relative * Math.abs(baseline));
  const { edges = [], visible = 0 } = threshold.crossing ?? {};
  const nearest = (distances: number[]) =>
    Math.min(plain, ...distances.map((distance) => Math.max(distance, visible)));
  return {
    up: nearest(edges.filter((edge) => edge >= baseline).map((edge) => edge - baseline)),
    down: nearest(edges.filter((edge) => edge < baseline).map((edge) => baseline - edge)),
  };
}
