// What the steps of the Action tell each other. Each is a process of its own, so it is a file.
import { join } from 'node:path';
import { z } from 'zod';
import { HarnessError, type Problem, toProblem, usageError } from '../../system/errors.ts';
import { readText, writeJson } from '../../system/files.ts';
import { EXIT } from '../../verdict/exit-codes.ts';

const lowerCase = z.string().toLowerCase();

const inputsSchema = z.object({
  args: z.string().default(''),
  baseline: z.string().optional(),
  candidate: z.string().default('.'),
  shard: z
    .string()
    .regex(/^\d+\/\d+$/, 'Give a share and a count, such as 2/8')
    .optional(),
  merge: z.stringbool().default(false),
  name: z
    .string()
    .regex(/^\w[\w.-]{0,99}$/, 'Use letters, digits, dots and dashes')
    .default('cwv-harness'),
  pictures: lowerCase.pipe(z.enum(['auto', 'always', 'never'])).default('auto'),
  comment: z.stringbool().default(true),
  cache: z.stringbool().default(true),
});

export type Inputs = z.output<typeof inputsSchema>;

export interface Job {
  /** Holds the job's own file, its results and what it uploads. */
  dir: string;
  inputs: Inputs;
  /** Set once there is a stored run. */
  runDir?: string;
  /** Set when there will be none. The last step reports it as it would a verdict. */
  failure?: { problem: Problem; exitCode: number };
}

export function readInputs(): Inputs {
  const given = Object.keys(inputsSchema.shape).map((name) => [
    name,
    process.env[`CWV_HARNESS_INPUT_${name.toUpperCase()}`]?.trim() || undefined,
  ]);
  const { data, error } = inputsSchema.safeParse(Object.fromEntries(given));
  const nextStep = 'Change it under `with` in the workflow.';
  if (data?.merge && data.shard) {
    throw usageError('BAD_OPTION', 'A job takes `shard` or `merge`, not both.', nextStep);
  }
  if (data) return data;
  const causes = error.issues.map(({ path, message }) => `The input \`${path}\`: ${message}.`);
  throw usageError('BAD_OPTION', causes.join(' '), nextStep);
}

export const saveJob = (job: Job) => writeJson(join(job.dir, 'job.json'), job);

export async function loadJob(dir: string): Promise<Job> {
  return JSON.parse(await readText(join(dir, 'job.json')));
}

export function failureOf(error: unknown): Job['failure'] {
  const isUsage = error instanceof HarnessError && error.kind === 'usage';
  return { problem: toProblem(error), exitCode: isUsage ? EXIT.usage : EXIT.cannotMeasure };
}
