// The lab checks its own ranges, so these schemas give only types.
import { z } from 'zod';
import { compareCommands } from '../../lab/compare-commands.ts';
import { labStatus } from '../../lab/filed/lab-report.ts';
import { runLab } from '../../lab/filed/run-lab.ts';
import { addVariant, newLab } from '../../lab/filed/scaffold.ts';
import { commandsBrief, labBrief, scaffoldBrief } from '../../report/lab/briefs.ts';
import { tool } from '../tool.ts';

const text = (description: string) => z.string().optional().describe(description);
const list = (description: string) => z.array(z.string()).optional().describe(description);
const count = (description: string) => z.number().int().optional().describe(description);

const dir = text('Where labs are kept. Default: harness-lab.');
const location = { lab: text("A lab's folder or slug. Default: the newest."), dir };
const timeoutMs = count('For one run. Default: 5 minutes.');

export const labTools = [
  tool({
    name: 'lab_compare',
    description:
      'Compare shell commands with the first, on wall time and on metrics that they print as a last line of JSON.',
    input: {
      commands: z.array(z.string()).describe('Two or more lines for the shell.'),
      higher: list('Printed metrics that are better when higher.'),
      lower: list('Printed metrics that are better when lower.'),
      prepare: list('Runs untimed before every run: one command, or one for each.'),
      rounds: count('Take exactly this many.'),
      thresholdPercent: z
        .number()
        .optional()
        .describe('The least change that matters. Default: 3.'),
      timeoutMs,
    },
    run: async (input, context) => commandsBrief(await compareCommands(input, context)),
  }),
  tool({
    name: 'lab_new',
    description:
      'File a lab to compare implementations, prompts or models: a question, hard criteria and a folder for each variant.',
    input: {
      slug: z.string(),
      question: text('What the lab should answer.'),
      mode: z.enum(['parallel', 'iterate']).optional(),
      criteria: list('Such as `accuracy >= 0.9`, `cost < v1`, `wallTime within 10% of v1`.'),
      commands: list('Makes a variant of each. Without it, you write the scripts.'),
      cases: text('A CSV or JSON Lines file of inputs.'),
      dir,
    },
    isOffline: true,
    run: async (input, context) => scaffoldBrief(await newLab(input, context)),
  }),
  tool({
    name: 'lab_add',
    description: 'Add a variant to a lab.',
    input: {
      title: text('What it does differently.'),
      command: text('What its script runs.'),
      from: text('A variant to copy, such as v2.'),
      ...location,
    },
    isOffline: true,
    run: async (input, context) => scaffoldBrief(await addVariant(input, context)),
  }),
  tool({
    name: 'lab_run',
    description: 'Measure together all variants that have no verdict, and judge them. It resumes.',
    input: {
      again: list('Variants to measure afresh. Each counts as another try.'),
      jobs: count('Runs at once, unless time is compared.'),
      maxRuns: count('Refuse a larger plan. Default: 1000.'),
      timeoutMs,
      ...location,
    },
    run: async (input, context) => labBrief(await runLab(input, context)),
  }),
  tool({
    name: 'lab_status',
    description: 'Show where a lab stands.',
    input: location,
    isOffline: true,
    run: async (input, context) => labBrief(await labStatus(input, context)),
  }),
];
