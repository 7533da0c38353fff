// An audit's `report.json`.
import { z } from 'zod';
import { violationSchema } from '../../config/page-findings.ts';
import { throttlingSchema } from '../../config/viewports.ts';
import { diagnosisSchema } from '../causes/schema.ts';
import { problemSchema } from '../outcome.ts';
import { lighthouseSummarySchema } from './profile-schema.ts';

export const AUDIT_VERSION = 1;

/** From the one that most needs attention to the one that least does. */
export const AUDIT_CHIPS = [
  'broken',
  'accessibility violation',
  'accessibility error',
  'accessibility blocked',
  'needs improvement',
  'flaky',
  'duplicate',
  'has interactions',
  'no interactions',
  'no audit',
] as const;

const metricSchema = z.object({
  unit: z.string(),
  value: z.number().nullable().describe('The median of the timed loads.'),
  range: z.tuple([z.number(), z.number()]).nullable().describe('The least and the most.'),
  rating: z.enum(['good', 'needs improvement', 'poor']).optional(),
  budget: z.object({ limit: z.number(), isOver: z.boolean() }).optional(),
  reason: z.string().optional().describe('The likely reason that the value is missing.'),
});

const agentCheckSchema = z.object({
  id: z.enum([
    'content',
    'links',
    'title',
    'description',
    'structured-data',
    'named-controls',
    'robots',
    'sitemap',
    'llms-txt',
  ]),
  status: z.enum(['pass', 'warn', 'info']).describe('`info`: optional, or a matter of choice.'),
  text: z.string(),
  counts: z.record(z.string(), z.number()).optional(),
});

const timelineSchema = z.object({
  fcp: z.number().nullable(),
  lcp: z.number().nullable(),
  requests: z.array(
    z.object({
      url: z.string(),
      method: z.string(),
      type: z.string(),
      status: z.int().nullable(),
      bytes: z.number(),
      start: z.number(),
      firstByte: z.number().nullable(),
      end: z.number().nullable(),
      renderBlocking: z.literal(true).optional(),
      error: z.string().optional(),
    }),
  ),
});

const outcomeSchema = z.object({
  stage: z.enum(['load', 'perf', 'lighthouse', 'accessibility', 'agent readiness']),
  kind: z.enum(['ok', 'error', 'skipped']),
  reason: z.string().optional().describe('Why it was skipped.'),
  error: z
    .object({
      ...problemSchema.shape,
      annotation: z.string().optional(),
      source: z.string().optional(),
      screenshot: z.string().optional(),
    })
    .optional(),
});

const testSchema = z.object({
  id: z.string(),
  name: z.string(),
  path: z.string(),
  filePath: z.string().optional(),
  viewport: z.object({
    label: z.string(),
    width: z.int(),
    height: z.int(),
    throttling: z.object(throttlingSchema.shape),
  }),
  chips: z.array(z.object({ tag: z.enum(AUDIT_CHIPS) })),
  duplicateOf: z.string().optional().describe('The id of the first test that covers this page.'),
  redirectedTo: z.string().optional(),
  loads: z.int().describe('Timed loads that worked.'),
  metrics: z.record(z.string(), metricSchema),
  diagnosis: diagnosisSchema.nullable(),
  timeline: timelineSchema.optional().describe('The load with the median LCP.'),
  lighthouse: lighthouseSummarySchema.optional(),
  accessibility: z
    .object({
      count: z.int(),
      screenshot: z
        .string()
        .optional()
        .describe("The PNG that the boxes are on, in the run's folder."),
      rules: z.array(
        z.object({
          ...violationSchema.pick({ rule: true, impact: true, help: true, helpUrl: true }).shape,
          count: z.int(),
          elements: z
            .array(violationSchema.pick({ element: true, detail: true, html: true, box: true }))
            .describe('The first ten.'),
        }),
      ),
    })
    .optional(),
  agentReadiness: z.array(agentCheckSchema),
  consoleErrors: z.array(z.string()),
  outcomes: z.array(outcomeSchema),
});

export const auditReportSchema = z.object({
  schemaVersion: z.literal(AUDIT_VERSION),
  meta: z.object({
    site: z.string(),
    commit: z.string().optional(),
    startedAt: z.string(),
    harnessVersion: z.string(),
    browserVersion: z.string(),
    runDir: z.string(),
    errors: z.array(problemSchema),
    warnings: z.array(problemSchema),
  }),
  summary: z.object({
    status: z.enum(['passed', 'failed', 'not-measured', 'interrupted']),
    exitCode: z.int(),
    failures: z.array(z.string()),
  }),
  aiSummary: z.object({ writtenBy: z.literal('model'), text: z.string() }).optional(),
  tests: z.array(testSchema),
});

export type AuditReport = z.infer<typeof auditReportSchema>;
export type AuditedTest = z.infer<typeof testSchema>;
export type AuditChip = (typeof AUDIT_CHIPS)[number];
export type AuditMetric = z.infer<typeof metricSchema>;
export type AuditOutcome = z.infer<typeof outcomeSchema>;
export type AgentCheck = z.infer<typeof agentCheckSchema>;
