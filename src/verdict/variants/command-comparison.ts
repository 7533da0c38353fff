// The result of `lab compare`, and who wins it.
import type { Failure } from '../../sampling/sample.ts';
import { EXIT } from '../exit-codes.ts';
import type { MetricResult } from '../metric.ts';

export interface ComparedCommand {
  /** A, B, C... in the order given. A is the baseline. */
  id: string;
  command: string;
  /** Against the baseline. `mixed` is better on one metric and worse on another. */
  verdict: 'baseline' | 'failed' | 'mixed' | MetricResult['verdict'];
  failure?: Failure;
  /** Empty for the baseline, and when either command failed. */
  metrics: Record<string, MetricResult>;
}

export interface CommandComparison {
  schemaVersion: 1;
  /** The id of the one command that is clearly ahead of all that worked, if there is one. */
  winner: string | null;
  commands: ComparedCommand[];
  /** Printed by a command, but not judged, since nobody said which way is better. */
  unjudgedMetrics: string[];
  /** The cost of starting an empty shell, which is taken off every wall time. */
  shellOverheadMs: number;
  samplesPath: string;
}

export function overallVerdict(metrics: readonly MetricResult[]): ComparedCommand['verdict'] {
  const verdicts = new Set(metrics.map(({ verdict }) => verdict));
  if (verdicts.has('better') && verdicts.has('worse')) return 'mixed';
  const byWeight = ['worse', 'better', 'undecided', 'same'] as const;
  return byWeight.find((verdict) => verdicts.has(verdict)) ?? 'missing';
}

export function winnerOf([baseline, ...others]: readonly ComparedCommand[]): string | null {
  const working = others.filter(({ failure }) => !failure);
  if (!baseline || baseline.failure || working.length === 0) return null;
  if (working.every(({ verdict }) => verdict === 'worse')) return baseline.id;
  const winner = working.find(
    (one) =>
      one.verdict === 'better' && working.every((other) => other === one || isAhead(one, other)),
  );
  return winner?.id ?? null;
}

/** Two candidates are not tested against each other, so their intervals must lie apart. */
function isAhead(one: ComparedCommand, other: ComparedCommand): boolean {
  const leads = (first: ComparedCommand, second: ComparedCommand) =>
    Object.entries(first.metrics).some(([name, { interval, higherIsBetter, threshold }]) => {
      const theirs = second.metrics[name]?.interval;
      if (!interval || !theirs) return false;
      const gap = higherIsBetter ? interval[0] - theirs[1] : theirs[0] - interval[1];
      return gap > 0 && gap >= (threshold ?? 0);
    });
  return leads(one, other) && !leads(other, one);
}

export function exitCodeOfComparison(
  { commands }: CommandComparison,
  { failIfWorse = false, strict = false },
): number {
  const verdicts = commands.flatMap(({ metrics }) => Object.values(metrics).map((m) => m.verdict));
  if (commands.some(({ failure }) => failure)) return EXIT.failed;
  if (failIfWorse && verdicts.includes('worse')) return EXIT.failed;
  return strict && verdicts.includes('undecided') ? EXIT.undecided : EXIT.ok;
}
