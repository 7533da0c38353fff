import { z } from 'zod';
import {
  categorySchema,
  MAX_PAGES,
  MAX_ROUNDS,
  metricNameSchema,
} from '../config/measurement-settings.ts';
import type { UserConfig } from '../config/schema.ts';

const MAX_SHARDS = 1000;

/** One of an enum's names, in any letter case. */
function anyCase<Name extends string>(names: z.ZodEnum<{ [Each in Name]: Each }>) {
  const spelt = (text: Name) =>
    names.options.find((name) => name.toLowerCase() === String(text).toLowerCase()) ?? text;
  return z.preprocess(spelt, names);
}

export const compareOptionsSchema = z.strictObject({
  baseline: z.string().min(1).optional().describe('A URL, a folder or a git ref.'),
  candidate: z.string().min(1).optional().describe('The same; `.` is the working tree.'),
  config: z.custom<string | UserConfig>().optional().describe("A config, or its file's path."),
  pages: z
    .array(z.string())
    .min(1)
    .max(MAX_PAGES, `a run takes at most ${MAX_PAGES}; split them among several runs`)
    .optional(),
  viewports: z.array(z.string()).min(1).optional(),
  categories: z.array(anyCase(categorySchema)).min(1).optional(),
  filter: z.string().trim().min(1).optional(),
  rounds: z
    .int()
    .min(1)
    .max(MAX_ROUNDS, `a test takes at most ${MAX_ROUNDS}`)
    .optional()
    .describe('Take exactly this many.'),
  sampleAll: z.boolean().optional().describe('Also sample pages that did not change.'),
  quick: z.boolean().optional().describe('Phone, timing only, at most 16 rounds.'),
  metric: anyCase(metricNameSchema).optional().describe('Go on until this metric is settled.'),
  maxTimeMs: z
    .number()
    .positive()
    .max(2 ** 31 - 1)
    .optional(),
  strict: z.boolean().optional(),
  ignoreHttpsErrors: z.boolean().optional(),
  shard: z
    .object({ index: z.int().min(1), count: z.int().min(1).max(MAX_SHARDS) })
    .refine(({ index, count }) => index <= count, 'The share cannot be past the count')
    .optional()
    .describe('Take one share of the tests; `merge` joins the shares.'),
  out: z.string().min(1).optional(),
  keepOldResults: z.boolean().optional(),
});

export type CompareOptions = z.input<typeof compareOptionsSchema>;
export type CheckedOptions = z.output<typeof compareOptionsSchema>;
