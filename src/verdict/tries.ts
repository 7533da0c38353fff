// Comparing the same two versions again is another chance to get lucky. These rules take it away.
import { z } from 'zod';
import { isFailing } from './chips.ts';
import type { Report, TestResult } from './report-schema.ts';
import { budgetOfTry } from './variants/result.ts';

export const trySchema = z.object({
  id: z.string(),
  /** Names which version was the baseline, and the config, scenarios and acceptances in force. */
  conditions: z.string(),
  /** Such as `regression: / on phone`. Empty too for a try that was killed. */
  failures: z.array(z.string()),
  runDir: z.string().optional(),
});

export type Try = z.infer<typeof trySchema>;

export interface CountedComparison {
  report: Report;
  /** The report's own, unless an earlier failure stands. */
  status: Report['summary']['status'];
  /** Which try this was on these two versions, from 1. */
  number: number;
  /** The first earlier try that failed under the same conditions. */
  earlierFailure?: Try & { number: number };
  /** False when a side is an address: what answers there may have changed between tries. */
  areSidesKnown: boolean;
}

/** The lab's series, after a whole first budget: 1, 1/6, 1/12..., which sum to 1.5. */
export function shareOfTry(number: number): number {
  return number === 1 ? 1 : budgetOfTry(number) / (2 * budgetOfTry(1));
}

/** What a run holds against the candidate. A test that fails on the baseline too is not its fault. */
export function failuresOf({ tests, summary }: Report): string[] {
  const isCandidatesFault = ({ outcomes }: TestResult) =>
    outcomes.every(({ error }) => !error || error.side === 'candidate');
  const ofTests = tests.flatMap((test) =>
    test.chips
      .filter(({ tag }) => isFailing(tag) && (tag !== 'broken' || isCandidatesFault(test)))
      .map(({ tag }) => `${tag}: ${test.name} on ${test.viewport.label}`),
  );
  return [...ofTests, ...summary.failures.filter((each) => each.endsWith('smoke command'))];
}

export function judgeTry(
  report: Report,
  earlier: readonly Try[],
  { conditions, areSidesKnown }: { conditions: string; areSidesKnown: boolean },
): CountedComparison {
  const earlierFailure = earlier
    .map((each, index) => ({ ...each, number: index + 1 }))
    .find((each) => each.conditions === conditions && each.failures.length > 0);
  const looksGood = ['passed', 'undecided'].includes(report.summary.status);
  const status = earlierFailure && areSidesKnown && looksGood ? 'failed' : report.summary.status;
  return { report, status, number: earlier.length + 1, earlierFailure, areSidesKnown };
}
