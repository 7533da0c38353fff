import { z } from 'zod';
import { type Category, categorySchema } from '../config/measurement-settings.ts';
import type { ChipTag } from './chips.ts';
import type { Breakdown } from './load-failures.ts';

export const problemSchema = z
  .object({ code: z.string(), message: z.string(), nextStep: z.string() })
  .meta({ id: 'Problem' });

export const outcomeSchema = z.object({
  stage: categorySchema,
  kind: z.enum(['ok', 'error', 'skipped']),
  summary: z.record(z.string(), z.unknown()),
  error: z
    .object({
      ...problemSchema.shape,
      side: z.enum(['baseline', 'candidate', 'both']),
      annotation: z.string().optional(),
      source: z.string().optional().describe('The `file:line` of the step that failed.'),
      screenshot: z.string().optional().describe("A path within the run's folder."),
    })
    .optional(),
  logs: z.array(z.string()).optional(),
});

export type Outcome = z.infer<typeof outcomeSchema>;

/** What one stage makes of one test. */
export interface StageResult {
  outcome: Outcome;
  chips: ChipTag[];
  /** Whether it could hold the candidate against a baseline that works. */
  isCompared: boolean;
  /** Set when the fault is no verdict on the candidate, so that the run "could not measure". */
  isLost?: boolean;
}

const CHIP_OF_BREAKDOWN = {
  broken: 'broken',
  'both-broken': 'broken',
  new: 'new',
  'baseline-lost': 'inconclusive',
} as const;

/** The result of a stage in which a side would not load. */
export function brokenStage(
  stage: Category,
  breakdown: Breakdown,
  logs: string[] = [],
): StageResult {
  const { kind, side, failure } = breakdown;
  const chip = CHIP_OF_BREAKDOWN[kind];
  const outcome: Outcome =
    kind === 'new'
      ? { stage, kind: 'skipped', summary: { reason: `On the baseline: ${failure.message}` } }
      : { stage, kind: 'error', summary: {}, error: { ...failure, side }, logs };
  return {
    outcome,
    chips: [chip],
    isCompared: kind === 'broken',
    isLost: kind === 'baseline-lost',
  };
}
