// The search for the commit that made a metric worse. It knows places in a row, and nothing of git.
import type { MetricResult } from './metric.ts';

/** `unclear` and `unusable` commits are stepped around. */
export type Standing = 'good' | 'bad' | 'unclear' | 'unusable';

export interface Commit {
  hash: string;
  subject: string;
}

export interface Bisection {
  /** `range`: the change is among `suspects`. `no-regression`: BAD is not shown to be worse. */
  status: 'found' | 'range' | 'no-regression';
  metric: string;
  test: { id: string; name: string; viewport: { label: string } };
  /** BAD against GOOD. */
  whole: MetricResult;
  /** Oldest first; one commit when it was found. */
  suspects: Commit[];
  /** The last suspect against the parent of the first, measured afresh. */
  direct?: MetricResult;
  causes: string[];
  steps: (Commit & { standing: Standing; delta: number | null; reason?: string })[];
  runDir: string;
}

/** A step is measured against GOOD with half the whole regression as its threshold. */
export function standingOf(metric: MetricResult | undefined): Standing {
  if (!metric || metric.verdict === 'missing') return 'unusable';
  if (metric.verdict === 'undecided') return 'unclear';
  return metric.verdict === 'worse' ? 'bad' : 'good';
}

/** Narrows places 0 (good) to `last` (bad) until no place between the two can be judged. */
export async function narrow(
  last: number,
  judge: (place: number) => Promise<Standing>,
): Promise<{ good: number; bad: number }> {
  const ends = { good: 0, bad: last };
  const skipped = new Set<number>();
  for (;;) {
    const place = nextPlace(ends, skipped);
    if (place === undefined) return ends;
    const standing = await judge(place);
    if (standing === 'good' || standing === 'bad') ends[standing] = place;
    else skipped.add(place);
  }
}

/** The middle of the widest untried stretch, since commits that do not build come in runs. */
function nextPlace({ good, bad }: { good: number; bad: number }, skipped: Set<number>) {
  const posts = [good, ...[...skipped].filter((at) => at > good && at < bad), bad].sort(
    (a, b) => a - b,
  );
  const [widest] = posts
    .slice(1)
    .map((to, index) => ({ from: posts[index] ?? to, to }))
    .sort((a, b) => b.to - b.from - (a.to - a.from));
  return widest && widest.to - widest.from > 1
    ? Math.floor((widest.from + widest.to) / 2)
    : undefined;
}
