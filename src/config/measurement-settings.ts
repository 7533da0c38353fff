// The part of the config that says what is measured, under what conditions, and what matters.
import { z } from 'zod';
import { throttlingSchema, viewportSchema } from './viewports.ts';

export const MAX_PAGES = 1000;
export const MAX_ROUNDS = 1000;

export const metricNameSchema = z.enum([
  'lcp',
  'fcp',
  'tbt',
  'cls',
  'inp',
  'ttfb',
  'jsBytes',
  'totalBytes',
]);

export type MetricName = z.infer<typeof metricNameSchema>;

export const categorySchema = z.enum(['perf', 'visreg', 'accessibility']);

export type Category = z.infer<typeof categorySchema>;

const thresholdSchema = z.union([
  z.number().positive(),
  z.strictObject({
    absolute: z.number().min(0).optional(),
    percent: z.number().min(0).max(100).optional(),
  }),
]);

export const measurementSettings = {
  pages: z
    .array(z.string())
    .max(MAX_PAGES)
    .optional()
    .describe('Paths to measure. The default is `/`, unless there are scenarios.'),
  viewports: z
    .array(z.union([z.enum(['phone', 'tablet', 'desktop']), viewportSchema]))
    .min(1)
    .default(['phone', 'desktop'])
    .describe('Presets by name, or screens of your own.'),
  throttling: z
    .record(z.string(), throttlingSchema.partial())
    .default({})
    .describe('Changes to the network and CPU of a viewport, by its label.'),
  thresholds: z
    .partialRecord(metricNameSchema, thresholdSchema)
    .default({})
    .describe(
      "The smallest change that matters, by metric: a number in the metric's unit, or the larger of `absolute` and `percent` of the baseline. A threshold on `ttfb`, `jsBytes` or `totalBytes` makes it decide.",
    ),
  budgets: z
    .partialRecord(metricNameSchema, z.number().min(0))
    .default({})
    .describe('Absolute limits, by metric. A candidate that is clearly over one fails the run.'),
  alpha: z
    .number()
    .min(0.0001)
    .max(0.2)
    .default(0.05)
    .describe('The chance that a whole run on unchanged sides reports a change in timing.'),
  maxRounds: z.int().min(8).max(MAX_ROUNDS).default(40).describe('The most rounds a test takes.'),
  loadTimeoutMs: z
    .int()
    .min(1000)
    .max(600_000)
    .default(30_000)
    .describe('How long one load is watched at most.'),
  ignoreHttpsErrors: z
    .boolean()
    .default(false)
    .describe('Accept self-signed and other untrusted certificates.'),
  allowAnalytics: z
    .boolean()
    .default(false)
    .describe('Let beacons reach well-known analytics collectors.'),
};
