// The lab's sentences, shared by the terminal, verdict.md and the report.
import type { CriterionResult } from '../../verdict/variants/criterion-result.ts';
import type { LabResult, LabVariant, VariantResult } from '../../verdict/variants/result.ts';
import { countOf, formatChange, formatInterval, formatValue } from '../format.ts';

const STATISTICS = { typical: 'median', mean: 'mean', rate: 'rate', 'every-run': 'rate' };

export const CRITERION_HEADINGS = ['Criterion', 'Result', 'Measured', 'Limit', 'Margin'];

export function labelOf({ state, result }: LabVariant): string {
  return result?.verdict ?? state;
}

/** `accuracy 0.95, cost 0.4 (v1: 1.2)`: each metric once, however many criteria name it. */
function numbersOf(criteria: CriterionResult[]): string {
  const byMetric = new Map<string, string>();
  for (const { metric, value, unit, reference } of criteria) {
    const beside = reference && ` (${reference.variant}: ${formatValue(reference.value, unit)})`;
    if (beside || !byMetric.has(metric)) {
      byMetric.set(metric, `${metric} ${formatValue(value, unit)}${beside ?? ''}`);
    }
  }
  return [...byMetric.values()].join(', ');
}

/** Why a variant has its verdict, in a line. */
export function reasonFor({ state, result }: LabVariant): string {
  if (!result) return state === 'changed' ? 'Its setup has changed since it was measured.' : '';
  if (result.failure) return result.failure.message;
  if (result.blockedBy) return `Its reference, ${result.blockedBy}, failed.`;
  if (result.verdict === 'REFERENCE') return 'The others are measured against it.';
  const misses = result.criteria
    .filter(({ status }) => status !== 'holds')
    .map(({ status, criterion }) => `${status}: ${criterion}`);
  const role = result.isReference ? ['the reference'] : [];
  return [numbersOf(result.criteria), ...misses, ...role].join('; ');
}

export function headlineOf({ outcome, winner, tiedWith, variants }: LabResult): string {
  const named = (wanted: (variant: LabVariant) => unknown) =>
    variants.flatMap((variant) => (wanted(variant) ? variant.name : [])).join(', ');
  if (outcome === 'unfinished') {
    return `Unfinished: no verdict yet on ${named(({ result }) => !result) || 'any variant'}.`;
  }
  if (outcome === 'winner') {
    const criteria = variants.find(({ name }) => name === winner)?.result?.criteria ?? [];
    const tie = tiedWith.length > 0 ? ` The data cannot rank it above ${tiedWith.join(', ')}.` : '';
    return `Winner: ${winner}, with ${numbersOf(criteria)}.${tie}`;
  }
  const contenders = variants.filter(({ result }) => !result?.isReference).length;
  const score = `0 of ${countOf(contenders, 'variant')} passed`;
  if (outcome === 'failure') {
    const broken = named(({ result }) => result?.failure);
    return `Failure: ${score}${broken && `; the script failed in ${broken}`}.`;
  }
  const open = named(({ result }) => result?.verdict === 'CONCERNS' && !result.isReference);
  return `Inconclusive: ${open ? `${score}; the data cannot tell for ${open}` : 'only the reference is measured'}.`;
}

/** A row under `CRITERION_HEADINGS`. Each cell is a main text and a note. */
export function criterionCells(result: CriterionResult, evidence: string): [string, string][] {
  const { unit, reference, interval, confidence } = result;
  const level = confidence && `${Number((100 * confidence).toFixed(2))}%`;
  const noInterval = result.statistic === 'every-run' ? 'no miss allowed' : `too few ${evidence}s`;
  return [
    [result.criterion, ''],
    [result.status, ''],
    [
      formatValue(result.value, unit),
      `${STATISTICS[result.statistic]} of ${countOf(result.count, evidence)}`,
    ],
    [
      formatValue(result.limit, unit),
      reference ? `${reference.variant}: ${formatValue(reference.value, unit)}` : '',
    ],
    [
      formatChange(result.margin, unit),
      interval ? `${formatInterval(interval, unit)} at ${level}` : noInterval,
    ],
  ];
}

export function provenanceOf({ trial, runs, alpha }: VariantResult): string {
  const budget = `${Number((100 * alpha).toPrecision(2))}%`;
  return `Trial ${trial}, ${countOf(runs, 'run')}. Its share of the error budget is ${budget}.`;
}
