// What a report says about why a test's metrics moved.
import { z } from 'zod';

const changeSchema = z
  .object({
    baseline: z.number().describe("The baseline's median."),
    candidate: z.number().describe("The candidate's median."),
    delta: z.number().describe('Candidate minus baseline, estimated over rounds.'),
    interval: z.tuple([z.number(), z.number()]).describe('At 95%. It decides nothing.'),
  })
  .meta({ id: 'Change' });

export const LCP_PHASES = ['firstByte', 'loadDelay', 'loadTime', 'renderDelay'] as const;

export const PHASE_LABELS: Record<LcpPhase, string> = {
  firstByte: 'first byte',
  loadDelay: 'load delay',
  loadTime: 'load time',
  renderDelay: 'render delay',
};

const causeSchema = z.object({
  metric: z.string(),
  alsoExplains: z.array(z.string()).describe('Other metrics that moved for the same reason.'),
  delta: z.number().describe("The metric's whole change."),
  amount: z.number().nullable().describe('How much of that change this cause accounts for.'),
  kind: z.enum([
    'first-byte',
    'redirect',
    'document-stream',
    'render-blocking',
    'request-added',
    'request-chain',
    'request-late',
    'request-wait',
    'request-size',
    'request-download',
    'bandwidth',
    'lcp-element',
    'script-time',
    'paint-order',
    'idle',
    'shift',
    'shift-after-request',
    'interaction-input',
    'interaction-handler',
    'interaction-paint',
    'unknown',
  ]),
  subject: z.string().optional().describe('A file name without its hash, or an element.'),
  url: z.string().optional().describe("The file's address on the slower side."),
  text: z.string(),
});

const fileFields = {
  name: z.string().describe('The file name without its hash.'),
  url: z.object({ baseline: z.string().nullable(), candidate: z.string().nullable() }),
};

const requestChangeSchema = z.object({
  ...fileFields,
  type: z.string(),
  kinds: z.array(
    z.enum(['added', 'removed', 'grown', 'shrunk', 'delayed', 'sooner', 'blocking', 'unblocked']),
  ),
  bytes: changeSchema.describe('As transferred; 0 on a side that lacks the request.'),
  endMs: changeSchema.nullable().describe("When it ended, from the page's first byte."),
});

export const diagnosisSchema = z
  .object({
    lcp: z
      .object({
        element: z.string(),
        text: z.string(),
        url: z.string().describe('Its image; empty for text.'),
        ms: z.number(),
        phases: z.record(z.enum(LCP_PHASES), z.number()),
      })
      .nullable()
      .describe('From the load with the median LCP.'),
    blockingRequests: z.array(
      z.object({ name: z.string(), url: z.string(), bytes: z.number(), endMs: z.number() }),
    ),
    scripts: z.array(z.object({ name: z.string(), url: z.string(), ms: z.number() })),
    shifts: z.array(z.object({ element: z.string(), value: z.number() })),
  })
  .meta({ id: 'Diagnosis' });

export const causeFields = {
  causes: z.array(causeSchema).describe('Why the metrics moved, the weightiest first.'),
  lcpPhases: z.record(z.enum(LCP_PHASES), changeSchema).nullable(),
  changes: z
    .object({
      requests: z.array(requestChangeSchema),
      scripts: z.array(z.object({ ...fileFields, ms: changeSchema })),
      shifts: z.array(z.object({ element: z.string(), value: changeSchema })),
    })
    .describe('What differs between the sides, the largest first, whether or not it mattered.'),
  diagnosis: z
    .object({ baseline: diagnosisSchema.nullable(), candidate: diagnosisSchema.nullable() })
    .describe('Where the time goes on each side.'),
};

export type CauseFields = z.infer<z.ZodObject<typeof causeFields>>;
export type Cause = z.infer<typeof causeSchema>;
export type Change = z.infer<typeof changeSchema>;
export type Diagnosis = z.infer<typeof diagnosisSchema>;
export type LcpPhase = (typeof LCP_PHASES)[number];
export type RequestChange = z.infer<typeof requestChangeSchema>;
