// What grading a trial gives.
import { z } from 'zod';
import { profileSchema } from '../../config/experiment-settings.ts';

export const GATE_GROUPS = {
  rounds: 'validity',
  'lcp-element': 'validity',
  content: 'validity',
  cloaking: 'validity',
  'test-browser': 'validity',
  significance: 'objective',
  'effect-size': 'objective',
  arms: 'objective',
  field: 'objective',
  regressions: 'ruin',
  javascript: 'ruin',
  console: 'ruin',
  smoke: 'ruin',
  'deferred-work': 'ruin',
} as const;

export type GateName = keyof typeof GATE_GROUPS;

export const gateStatusSchema = z.enum(['pass', 'fail', 'skipped']);

export interface Gate {
  name: GateName;
  group: (typeof GATE_GROUPS)[GateName];
  status: z.infer<typeof gateStatusSchema>;
  /** One sentence for each finding. */
  evidence: string[];
}

export const objectiveSchema = z.object({
  profile: z.string().regex(/^[a-z0-9-]+$/, 'Use lower-case letters, digits and hyphens.'),
  ...profileSchema.shape,
});

export type Objective = z.infer<typeof objectiveSchema>;

export const effectSchema = z.object({
  /** `%`, or the metric's own unit where its baseline can be zero. */
  unit: z.string(),
  /** Candidate minus baseline, so a gain is negative. */
  value: z.number(),
  /** Each end is wrong with a chance of at most the bar. Null when the rounds are too few. */
  interval: z.tuple([z.number(), z.number()]).nullable(),
  /** One-sided, for a gain. Null for field data, which gives only an interval. */
  pValue: z.number().nullable(),
});

export type Effect = z.infer<typeof effectSchema>;

/** A run or a regrade is promoted or not; a verdict passes or fails. */
export const gradeOutcomeSchema = z.enum(['PROMOTE', 'ITERATE', 'PASS', 'FAIL']);

export interface Grade {
  outcome: z.infer<typeof gradeOutcomeSchema>;
  objective: Objective;
  bar: number;
  /** Null when the metric has no value. */
  effect: Effect | null;
  /** The effect on each target page, under the main conditions. */
  pages: { page: string; value: number }[];
  gates: Gate[];
}

/** What `run`, `regrade` and `verdict` give. Less `dir` and `file`, it is what `file` holds. */
export interface TrialResult extends Grade {
  schemaVersion: 1;
  experiment: string;
  hypothesis: string;
  /** The id of the trial's ledger record, and its place among the trials. */
  id: string;
  number: number;
  kind: 'run' | 'regrade' | 'verdict';
  dir: string;
  file: string;
}

export interface SelftestResult extends Pick<Grade, 'objective' | 'effect' | 'pages' | 'gates'> {
  schemaVersion: 1;
  ok: boolean;
  faults: string[];
  dir: string;
}

/** What the ledger says of a grade. */
export function summaryOf({ outcome, effect, gates }: Grade) {
  const statuses = gates.map(({ name, status }) => [name, status] as const);
  return { outcome, effect, gates: Object.fromEntries(statuses) };
}

/** Fails with its `faults` as evidence, or passes with `otherwise`. */
export function gate(name: GateName, faults: string[], otherwise: string): Gate {
  const evidence = faults.length > 0 ? faults : [otherwise];
  return { name, group: GATE_GROUPS[name], status: faults.length > 0 ? 'fail' : 'pass', evidence };
}

export function skipped(name: GateName, reason: string): Gate {
  return { ...gate(name, [], reason), status: 'skipped' };
}
