// `report.json`. This one schema gives the library its types and the package its JSON Schema.
import { z } from 'zod';
import { throttlingSchema } from '../config/viewports.ts';
import { causeFields } from './causes/explain.ts';
import { checkFields } from './checks.ts';
import { chipSchema } from './chips.ts';
import { outcomeSchema, problemSchema } from './outcome.ts';
import { timingFields } from './timing-stage.ts';

export const REPORT_VERSION = 1;

const revisionSchema = z.object({ commit: z.string().optional(), tree: z.string().optional() });

const testSchema = z.object({
  id: z.string(),
  name: z.string(),
  path: z.string().describe('The page that the test starts on.'),
  filePath: z.string().optional().describe("A scenario's file."),
  viewport: z.object({
    label: z.string(),
    width: z.int(),
    height: z.int(),
    throttling: z.object(throttlingSchema.shape),
  }),
  heldOut: z.boolean().optional().describe('If so, only what got worse is shown.'),
  chips: z.array(chipSchema),
  ...timingFields,
  ...causeFields,
  ...checkFields,
  outcomes: z.array(outcomeSchema),
});

export const reportSchema = z.object({
  schemaVersion: z.literal(REPORT_VERSION),
  meta: z.object({
    baseline: z.string(),
    candidate: z.string(),
    revisions: z.object({ baseline: revisionSchema, candidate: revisionSchema }),
    startedAt: z.string(),
    harnessVersion: z.string(),
    browserVersion: z.string(),
    runDir: z.string().describe("The run's folder."),
    errors: z.array(problemSchema).describe('What went wrong with the run as a whole.'),
    warnings: z.array(problemSchema),
  }),
  summary: z.object({
    status: z.enum(['passed', 'undecided', 'failed', 'not-measured', 'interrupted']),
    exitCode: z.int(),
    failures: z.array(z.string()).describe('Such as `1 perf regression`.'),
  }),
  tests: z.array(testSchema),
});

export type Report = z.infer<typeof reportSchema>;
export type TestResult = z.infer<typeof testSchema>;
