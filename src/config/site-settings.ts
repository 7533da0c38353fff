// The part of the config that says how a side is built and served.
import { z } from 'zod';

export const siteSettings = {
  baseline: z.string().min(1).optional().describe('The git ref to compare with.'),
};
