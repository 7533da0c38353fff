import { z } from 'zod';
import { hodgesLehmannInterval } from '../stats/hodges-lehmann.ts';
import type { Look } from '../stats/looks.ts';
import { median } from '../stats/summary.ts';

export const budgetResultSchema = z.object({
  limit: z.number(),
  value: z.number().describe("The candidate's median."),
  verdict: z.enum(['within', 'over', 'undecided']),
});

export type BudgetResult = z.infer<typeof budgetResultSchema>;

/** Over only when the whole interval is, so that a noisy load or two cannot fail a run. */
export function judgeBudget(values: readonly number[], limit: number, look: Look): BudgetResult {
  const value = median(values);
  if (value <= limit) return { limit, value, verdict: 'within' };
  const { low } = hodgesLehmannInterval(values, 2 * look.equivalenceAlpha);
  return { limit, value, verdict: low > limit ? 'over' : 'undecided' };
}
