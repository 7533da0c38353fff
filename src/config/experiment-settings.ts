// The part of the config for experiments.
import { z } from 'zod';
import { metricNameSchema } from './measurement-settings.ts';
import { throttlingSchema } from './viewports.ts';

const name = z
  .string()
  .regex(/^[a-z0-9][a-z0-9-]*$/, 'Use lower-case letters, digits and hyphens.');

export const profileSchema = z.strictObject({
  metric: metricNameSchema.describe('The metric that must fall.'),
  smallestEffect: z
    .number()
    .positive()
    .describe(
      'The smallest gain worth having: ms for `tbt` and `inp`, a score for `cls`, bytes for `jsBytes`, and otherwise percent.',
    ),
});

export type Profile = z.infer<typeof profileSchema>;

const gateLimitsSchema = z.strictObject({
  jsGrowthBytes: z
    .number()
    .min(0)
    .default(10_000)
    .describe('How much more JavaScript a page may load.'),
  contentChangePercent: z
    .number()
    .min(0)
    .max(100)
    .default(10)
    .describe("How much of a page's words, images or first screen may differ undeclared."),
  deferredWorkMs: z
    .number()
    .min(0)
    .default(50)
    .describe('How much blocking time may move to the first input, or past the end of a sample.'),
  deferredScriptBytes: z
    .number()
    .min(0)
    .default(5000)
    .describe('How much JavaScript may move there.'),
});

const experiments = z.strictObject({
  viewport: z
    .string()
    .optional()
    .describe('The viewport that experiments use. The default is the first of `viewports`.'),
  arms: z
    .record(name, throttlingSchema.partial())
    .refine((arms) => Object.keys(arms).length <= 8, 'Give at most 8 arms.')
    .optional()
    .describe(
      'Other conditions under which a gain must keep its sign, as changes to the throttling. The default is a network and a CPU that are each 1.5 times slower.',
    ),
  profiles: z
    .record(name, profileSchema)
    .default({})
    .describe('Objectives of your own, beside `lcp`, `fcp`, `responsiveness`, `inp` and `cls`.'),
  gates: gateLimitsSchema.prefault({}).describe('The limits of the validity and ruin gates.'),
});

const runner = z.strictObject({
  sampler: z
    .enum(['browser', 'lighthouse'])
    .default('browser')
    .describe(
      "`browser` observes loads over the shaped link; `lighthouse` takes Lighthouse's numbers.",
    ),
  throttlingMethod: z
    .enum(['simulate', 'devtools'])
    .default('simulate')
    .describe('How Lighthouse throttles.'),
  concurrentPairs: z
    .union([z.boolean(), z.literal('auto')])
    .default('auto')
    .describe(
      "Whether a round's sides load together, given a core each. `auto` is yes for the browser and no for Lighthouse.",
    ),
  parallelArms: z
    .boolean()
    .default(false)
    .describe('Overlap the arms, where there are cores for it.'),
});

function isPattern(text: string): boolean {
  try {
    return Boolean(new RegExp(text));
  } catch {
    return false;
  }
}

const cloaking = z.strictObject({
  stripPatterns: z
    .array(z.string().min(1).refine(isPattern, 'Give a regular expression.'))
    .max(100)
    .default([])
    .describe('Regular expressions for HTML that may differ from one user agent to another.'),
});

export const experimentSettings = {
  experiments: experiments.prefault({}).describe('The conditions and gates of `run`.'),
  runner: runner.prefault({}).describe('How `run` takes its samples.'),
  cloaking: cloaking.prefault({}).describe('The check that all user agents get the same page.'),
};
