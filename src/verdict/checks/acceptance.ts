// An acceptance names one difference, from the baseline to the candidate, in one test. Once the
// baseline has the change that difference is gone, and undoing it is another one.
import { z } from 'zod';

const common = {
  test: z.string().describe("The test's id."),
  what: z.string().describe('The difference, for people to read.'),
  reason: z.string(),
  acceptedAt: z.string(),
};

export const acceptanceSchema = z.discriminatedUnion('category', [
  z.object({
    ...common,
    category: z.literal('visreg'),
    selector: z.string(),
    fingerprint: z.string().describe('A hash of what changed in text, styles and images.'),
    pixels: z
      .object({ baseline: z.string(), candidate: z.string(), regions: z.string() })
      .optional(),
  }),
  z.object({
    ...common,
    category: z.literal('accessibility'),
    fingerprint: z.string().describe('The rule, and what the element is.'),
  }),
  z.object({
    ...common,
    category: z.literal('perf'),
    metric: z.string(),
    baseline: z.number(),
    delta: z.number(),
    upTo: z.number().describe('The largest delta that is covered.'),
  }),
]);

export type Acceptance = z.infer<typeof acceptanceSchema>;

/** What is known of a difference before anyone accepts it. */
type Acceptable<Each = Acceptance> = Each extends Acceptance
  ? Omit<Each, 'test' | 'reason' | 'acceptedAt'>
  : never;

/** A stage's differences that fail a run, each with the acceptance that covers it, if any. */
export type Claims = { difference: Acceptable; coveredBy?: Acceptance }[];

export function ofCategory<Name extends Acceptance['category']>(
  acceptances: readonly Acceptance[],
  category: Name,
) {
  return acceptances.filter(
    (each): each is Extract<Acceptance, { category: Name }> => each.category === category,
  );
}
