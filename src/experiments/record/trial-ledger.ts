// harness/trials.jsonl: what was tried, what was sampled, how it was graded, and under which rules.
import { z } from 'zod';
import type { Project } from '../../config/load.ts';
import { usageError } from '../../system/errors.ts';
import { checkLedger } from '../../system/ledger/check.ts';
import {
  appendRecord,
  type Ledger,
  type LedgerRecord,
  readLedger,
} from '../../system/ledger/ledger.ts';
import { barFor } from '../../verdict/gates/grade.ts';
import {
  effectSchema,
  GATE_GROUPS,
  type GateName,
  gateStatusSchema,
  gradeOutcomeSchema,
  objectiveSchema,
} from '../../verdict/gates/grade-schema.ts';
import { rulesSchema } from '../../verdict/gates/strictness.ts';

const fileName = z.string().regex(/^\w[\w.-]*$/);

/** Written before anything is measured. These are what the bar counts. */
const trialSchema = z.object({
  type: z.literal('trial'),
  kind: z.enum(['run', 'regrade', 'verdict']),
  experiment: fileName,
  hypothesis: z.string(),
  /** Inside the experiment's folder. */
  folder: fileName,
  /** The hash of `experiment.json`. */
  registration: z.string(),
  objective: objectiveSchema,
  bar: z.number(),
  /** `source` is a hash of the tree's files outside harness/, which each trial changes. */
  candidate: z.object({ commit: z.string().nullable(), tree: z.string(), source: z.string() }),
  harnessVersion: z.string(),
  browserVersion: z.string().optional(),
  /** The trial whose samples a regrade reads, or that a verdict checks. */
  of: z.string().optional(),
  shipDate: z.string().optional(),
});

/** Written once sampling has ended, with the hash of each raw file. */
const samplesSchema = z.object({
  type: z.literal('samples'),
  trial: z.string(),
  files: z.record(fileName, z.string()),
});

const gradeSchema = z.object({
  type: z.literal('grade'),
  trial: z.string(),
  outcome: gradeOutcomeSchema,
  effect: effectSchema.nullable(),
  gates: z.partialRecord(z.enum(Object.keys(GATE_GROUPS) as GateName[]), gateStatusSchema),
  /** The file with each gate's evidence, and its hash. */
  file: fileName,
  hash: z.string(),
  /** The hash of `report.json`. */
  report: z.string().optional(),
});

/** With a `reason`, it replaces the rules before it. Without, it adds to them. */
const rulesEntrySchema = z.object({
  type: z.literal('rules'),
  rules: rulesSchema,
  reason: z.string().optional(),
});

const entrySchema = z.discriminatedUnion('type', [
  trialSchema,
  samplesSchema,
  gradeSchema,
  rulesEntrySchema,
]);

export type Entry = z.infer<typeof entrySchema>;
export type TrialEntry = z.infer<typeof trialSchema>;
type GradeEntry = z.infer<typeof gradeSchema>;

export interface Trial extends TrialEntry {
  id: string;
  at: string;
  number: number;
  files?: Record<string, string>;
  /** Oldest first. The first one stands. */
  grades: GradeEntry[];
}

export const trialLedger = ({ root }: Pick<Project, 'root'>): Ledger<Entry> => ({
  root,
  name: 'trials',
  schema: entrySchema,
});

export function trialsIn(records: readonly LedgerRecord<Entry>[]): Trial[] {
  const trials = new Map<string, Trial>();
  for (const { id, at, data } of records) {
    if (data.type !== 'trial') continue;
    trials.set(id, { ...data, id, at, number: trials.size + 1, grades: [] });
  }
  for (const { data } of records) {
    const trial = 'trial' in data && trials.get(data.trial);
    if (trial && data.type === 'samples') trial.files ??= data.files;
    if (trial && data.type === 'grade') trial.grades.push(data);
  }
  return [...trials.values()];
}

export async function readTrials(project: Project): Promise<Trial[]> {
  return trialsIn(await readLedger(trialLedger(project)));
}

/** For whatever sets a bar. With records gone, after `git checkout .` say, it would be too low. */
export async function readAllTrials(project: Project): Promise<Trial[]> {
  const lost = (await checkLedger(trialLedger(project))).find(
    ({ severity }) => severity === 'fail',
  );
  if (!lost) return readTrials(project);
  throw usageError(lost.code, lost.message, 'Run `cwv-harness verify-integrity --restore`.');
}

/** Counts a trial. Its bar includes itself, and is worked out while no other can be added. */
export async function countTrial(
  project: Project,
  entry: Omit<TrialEntry, 'type' | 'bar'>,
): Promise<Trial> {
  let number = 0;
  const { id, at, data } = await appendRecord(trialLedger(project), (records): Entry => {
    number = trialsIn(records).length + 1;
    return { type: 'trial', ...entry, bar: barFor(project.config.alpha, number) };
  });
  return { ...(data as TrialEntry), id, at, number, grades: [] };
}
