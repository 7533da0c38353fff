// The part of the config for the visual and accessibility checks.
import { z } from 'zod';

const selectors = z.array(z.string().trim().min(1));

/** Also a scenario's `options.visreg`. Nothing has a default here, so that the two can be merged. */
export const visregOptionsSchema = z
  .strictObject({
    selectors: selectors
      .min(1)
      .max(20)
      .describe('What to capture: `document` (the default), `viewport`, or any selector.'),
    masks: selectors.max(200).describe('Elements to paint over and leave out of the comparison.'),
    tolerance: z
      .number()
      .min(0)
      .lt(1, 'Give a share below 1: 0.01 is one pixel in a hundred.')
      .describe('The share of pixels that may change, from 0 (the default) to 1.'),
    colorTolerance: z
      .int()
      .min(0)
      .max(254)
      .describe(
        'By how much of 255 a colour channel may differ in an unchanged pixel. Default: 2.',
      ),
  })
  .partial();

export type VisregOptions = Required<z.infer<typeof visregOptionsSchema>>;

/** A scenario's options win over the config's, but the masks of both apply. */
export function visregOptions(
  config: Partial<VisregOptions>,
  scenario: Partial<VisregOptions> = {},
): VisregOptions {
  return {
    selectors: [...new Set(scenario.selectors ?? config.selectors ?? ['document'])],
    masks: [...(config.masks ?? []), ...(scenario.masks ?? [])],
    tolerance: scenario.tolerance ?? config.tolerance ?? 0,
    colorTolerance: scenario.colorTolerance ?? config.colorTolerance ?? 2,
  };
}

const accessibilitySchema = z.strictObject({
  failOnViolation: z.boolean().default(true).describe('Whether a new violation fails the run.'),
  tags: z
    .array(z.string())
    .min(1)
    .optional()
    .describe('Run only the axe rules with one of these tags, such as `wcag2aa`.'),
  disableRules: z.array(z.string()).default([]).describe('Ids of axe rules to leave out.'),
  exclude: selectors.default([]).describe('CSS selectors of elements and frames not to scan.'),
});

export type AccessibilityOptions = z.infer<typeof accessibilitySchema>;

export const checkSettings = {
  visreg: visregOptionsSchema.default({}).describe('The visual comparison.'),
  accessibility: accessibilitySchema.prefault({}).describe('The accessibility comparison.'),
};
