// The result of a filed lab: a verdict for each variant, and one outcome.

import type { Failure } from '../../sampling/sample.ts';
import { EXIT } from '../exit-codes.ts';
import type { MetricResult } from '../metric.ts';
import type { CriterionResult } from './criterion-result.ts';
import { LAB_ALPHA } from './metric.ts';

export type LabMode = 'parallel' | 'iterate';

/** `REFERENCE` is a variant to which no criterion applies, since all of them point at it. */
export type VariantVerdict = 'PASS' | 'FAIL' | 'CONCERNS' | 'REFERENCE';

export interface VariantResult {
  verdict: VariantVerdict;
  /** Others are measured against it, so it cannot win. */
  isReference: boolean;
  failure?: Failure;
  /** A reference whose script failed, which left this variant unjudged. */
  blockedBy?: string;
  criteria: CriterionResult[];
  /** Against `baseline`. These inform; only the criteria decide. */
  metrics: Record<string, MetricResult>;
  baseline: string;
  trial: number;
  runs: number;
  /** This variant's share of the lab's error budget. */
  alpha: number;
}

export interface LabVariant {
  name: string;
  title: string;
  /** `changed`: its files, its reference's or the cases differ from those that were measured. */
  state: 'measured' | 'not run' | 'changed' | 'unfinished';
  result: VariantResult | null;
}

export interface LabOutcome {
  outcome: 'winner' | 'failure' | 'inconclusive' | 'unfinished';
  winner: string | null;
  /** Others that pass, and that the data cannot rank below the winner. */
  tiedWith: string[];
}

export interface LabResult extends LabOutcome {
  schemaVersion: 1;
  path: string;
  question: string;
  mode: LabMode;
  criteria: string[];
  frozenAt: string | null;
  /** Edits made after the criteria froze, as STATUS.md has them. They change no verdict. */
  criteriaEdits: string[];
  /** What one piece of evidence is. */
  evidence: 'case' | 'round';
  /** Every measurement of a variant so far, repeated ones included. */
  tried: number;
  variants: LabVariant[];
  nextSteps: string[];
  reportPath: string;
}

/** The error budget of each of the variants that a parallel lab opens with. */
export function evenBudget(variants: number): number {
  return LAB_ALPHA / Math.max(1, variants);
}

/** For any other try. Nobody knows how many will come, so they get 1/2, 1/6, 1/12..., which sum to 1. */
export function budgetOfTry(nth: number): number {
  return LAB_ALPHA / (nth * (nth + 1));
}

export function verdictOf(
  result: Pick<VariantResult, 'failure' | 'blockedBy' | 'criteria'>,
): VariantVerdict {
  const statuses = result.criteria.map(({ status }) => status);
  if (result.failure || statuses.includes('fails')) return 'FAIL';
  if (result.blockedBy || statuses.includes('undecided')) return 'CONCERNS';
  return statuses.length > 0 ? 'PASS' : 'REFERENCE';
}

/** `isLadder`: each variant had to beat the best before it, so the last to pass is ahead. */
export function outcomeOf(variants: readonly LabVariant[], isLadder: boolean): LabOutcome {
  const noWinner = (outcome: LabOutcome['outcome']) => ({ outcome, winner: null, tiedWith: [] });
  const measured = variants.flatMap(({ name, result }) => (result ? [{ name, ...result }] : []));
  if (measured.length < variants.length || measured.length === 0) return noWinner('unfinished');

  const contenders = measured.filter(({ isReference }) => !isReference);
  const passed = contenders.filter(({ verdict }) => verdict === 'PASS');
  const [winner, ...others] = isLadder
    ? passed.slice(-1)
    : passed.sort((a, b) => (rankedBy(b)?.margin ?? 0) - (rankedBy(a)?.margin ?? 0));
  if (winner) {
    const floor = rankedBy(winner)?.interval?.[0] ?? -Infinity;
    const tied = others.filter((other) => (rankedBy(other)?.interval?.[1] ?? Infinity) >= floor);
    return { outcome: 'winner', winner: winner.name, tiedWith: tied.map(({ name }) => name) };
  }
  const isOpen =
    contenders.length > 0
      ? contenders.some(({ verdict, blockedBy }) => verdict === 'CONCERNS' && !blockedBy)
      : measured.every(({ failure }) => !failure);
  return noWinner(isOpen ? 'inconclusive' : 'failure');
}

/** Variants that pass are ranked on the first relative criterion, or else the first. */
function rankedBy({ criteria }: VariantResult): CriterionResult | undefined {
  return criteria.find(({ reference }) => reference) ?? criteria[0];
}

export function exitCodeOfLab({ outcome }: LabOutcome, { strict = false }): number {
  if (outcome === 'failure') return EXIT.failed;
  return strict && outcome !== 'winner' ? EXIT.undecided : EXIT.ok;
}
