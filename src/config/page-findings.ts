// The shapes of what is seen in a page. The browser makes them and the verdict reads them.
import { z } from 'zod';

export const boxSchema = z
  .object({ x: z.number(), y: z.number(), width: z.number(), height: z.number() })
  .meta({ id: 'Box', description: "In an image's pixels, which are CSS pixels." });

export type Box = z.infer<typeof boxSchema>;

export const violationSchema = z.object({
  rule: z.string().describe("axe's id, such as `color-contrast`."),
  impact: z.enum(['critical', 'serious', 'moderate', 'minor']),
  help: z.string().describe('What the rule asks for.'),
  helpUrl: z.string(),
  detail: z.string().describe('What is wrong with this element.'),
  element: z.string().describe('A short path, with `>>` into frames and shadow roots.'),
  html: z.string().describe('The start of its markup.'),
  box: boxSchema.nullable().describe('Null if it takes up no room.'),
});

/** What an element is, for finding it again in another build. Any of these may be empty. */
export interface Traits {
  /** Its tag, role and type. */
  kind: string;
  /** A name that its author gave it: a test id, a field's name, an id that is not generated. */
  anchor: string;
  /** What it says, shows or leads to. */
  content: string;
  /** The closest text around it. */
  near: string;
  classes: string;
  /** Its place in the tree. */
  place: string;
}

export type Violation = z.infer<typeof violationSchema> & { traits: Traits };
