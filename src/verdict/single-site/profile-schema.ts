// What `profile` answers, and the part of it that an audit keeps.
import { z } from 'zod';
import { diagnosisSchema } from '../causes/schema.ts';

export const PROFILE_VERSION = 1;

const file = { name: z.string(), url: z.string() };

export const lighthouseSummarySchema = z.object({
  version: z.string(),
  throttlingMethod: z.string(),
  score: z.int().nullable().describe('The performance score, from 0 to 100.'),
  metrics: z.record(z.enum(['lcp', 'fcp', 'tbt', 'cls', 'speedIndex']), z.number().nullable()),
  opportunities: z
    .array(
      z.object({
        id: z.string().describe("Lighthouse's id for the audit."),
        title: z.string(),
        savingsMs: z.number().describe('The most that Lighthouse expects a metric to gain.'),
        savingsBytes: z.number(),
        files: z.array(z.string()).describe('The first few that it applies to.'),
      }),
    )
    .describe('The audits that did not pass, the most promising first.'),
  warnings: z.array(z.string()),
});

export const profileSchema = z.object({
  schemaVersion: z.literal(PROFILE_VERSION),
  site: z.string(),
  page: z.string(),
  viewport: z.string(),
  diagnosis: diagnosisSchema.nullable().describe('From one load over the link that compare uses.'),
  lighthouse: lighthouseSummarySchema,
  longTasks: z.array(z.object({ ...file, startMs: z.number(), ms: z.number() })),
  mainThread: z.array(z.object({ work: z.string(), ms: z.number() })),
  scripts: z.array(
    z.object({
      ...file,
      cpuMs: z.number().nullable().describe('Null below the 50 ms from which Lighthouse lists it.'),
      bytes: z.number().nullable().describe('As transferred. Null for inline scripts.'),
      unusedBytes: z
        .number()
        .nullable()
        .describe('Those bytes times the share of its code that never ran.'),
    }),
  ),
  transfer: z
    .array(z.object({ type: z.string(), requests: z.int(), bytes: z.number() }))
    .describe('Bytes as transferred, by type of request.'),
  savedTo: z.string().optional().describe("The file that holds Lighthouse's whole result."),
});

export type LighthouseSummary = z.infer<typeof lighthouseSummarySchema>;
export type Profile = z.infer<typeof profileSchema>;
