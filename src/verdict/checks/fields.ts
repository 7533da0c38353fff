// What the visual and accessibility checks add to a test in `report.json`.
import { z } from 'zod';
import { boxSchema, violationSchema } from '../../config/page-findings.ts';

const image = z.string().describe("A PNG's path within the run's folder.");
const size = z.object({ width: z.int(), height: z.int() });
const acceptedBecause = z.string().optional().describe('The reason that `accept` was given.');

const shotSchema = z.object({
  selector: z.string().describe('`document`, `viewport`, or the selector that was captured.'),
  status: z.enum(['changed', 'accepted', 'same']),
  changedShare: z.number().describe('Of all pixels, from 0 to 1.'),
  maskedShare: z.number().describe('The share that was masked because it varies on the baseline.'),
  size: z.object({ baseline: size, candidate: size }),
  images: z.object({
    baseline: image,
    candidate: image,
    difference: image.optional().describe('Changes in red, masks in blue; absent if neither.'),
  }),
  regions: z
    .array(
      z.object({
        box: boxSchema,
        element: z.string().describe('The element under it; empty if there is none.'),
        pixels: z.int().describe('How many of its pixels changed.'),
      }),
    )
    .describe('The largest changed regions, at most 20, largest first.'),
  regionCount: z.int(),
  masked: z.array(
    z.object({
      box: boxSchema,
      element: z.string(),
      reason: z.enum(['noise', 'configured']),
    }),
  ),
  variesOnCandidate: z.boolean().describe('The candidate differs from one load to the next.'),
  isCutOff: z.boolean().describe('The page is larger than the limit; the rest was not compared.'),
  acceptedBecause,
});

const findingSchema = z.object({
  status: z.enum(['new', 'accepted', 'changed', 'fixed', 'old']),
  ...violationSchema.shape,
  screenshot: image
    .optional()
    .describe("The image that `box` is on: the baseline's if it is fixed, else the candidate's."),
  acceptedBecause,
});

export const checkFields = {
  visreg: z
    .object({ shots: z.array(shotSchema).describe('One for each selector.') })
    .optional()
    .describe('Absent unless the sides were compared.'),
  accessibility: z
    .object({
      counts: z.record(findingSchema.shape.status, z.int()),
      findings: z
        .array(findingSchema)
        .describe('At most 100 of each status, in the order of `counts`, the gravest first.'),
    })
    .optional()
    .describe('Absent unless both sides were scanned.'),
};

export type CheckFields = z.infer<z.ZodObject<typeof checkFields>>;
export type Shot = z.infer<typeof shotSchema>;
export type Finding = z.infer<typeof findingSchema>;
