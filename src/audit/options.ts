import { z } from 'zod';
import { compareOptionsSchema } from '../compare/options.ts';
import { SIDES } from '../config/sides.ts';

const MAX_LOADS = 50;

const { config, ignoreHttpsErrors, pages, viewports, categories, filter, out, keepOldResults } =
  compareOptionsSchema.shape;

const url = z
  .string()
  .min(1)
  .optional()
  .describe('A URL, a folder or a git ref. The default is the working tree.');

export const profileOptionsSchema = z
  .strictObject({
    url,
    variant: z.enum(SIDES).optional().describe('The side to build.'),
    page: z.string().default('/'),
    viewport: z.string().default('phone'),
    save: z.string().min(1).optional().describe("A file for Lighthouse's whole result."),
    config,
    ignoreHttpsErrors,
  })
  .refine(({ url, variant }) => !(url && variant), 'Give a site or a variant, not both');

export const auditOptionsSchema = z.strictObject({
  url,
  pages,
  viewports,
  categories,
  filter,
  loads: z.int().min(1).max(MAX_LOADS).default(3).describe('Timed loads of each test.'),
  aiSummary: z.boolean().optional().describe('Send the numbers to `claude` for a summary.'),
  out,
  keepOldResults,
  config,
  ignoreHttpsErrors,
});

export type ProfileOptions = z.input<typeof profileOptionsSchema>;
export type AuditOptions = z.input<typeof auditOptionsSchema>;
