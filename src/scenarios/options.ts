import { z } from 'zod';
import { visregOptionsSchema } from '../config/check-settings.ts';
import type { Journey } from '../config/journey.ts';
import { categorySchema, measurementSettings } from '../config/measurement-settings.ts';
import { scenarioSettings } from '../config/scenario-settings.ts';

export const scenarioOptionsSchema = z.strictObject({
  startingPath: z.string().default('/'),
  viewports: measurementSettings.viewports
    .unwrap()
    .element.or(z.string())
    .array()
    .min(1)
    .optional(),
  categories: z.array(categorySchema).min(1).optional(),
  ready: z
    .custom<NonNullable<Journey['ready']>>(
      (value) => ['string', 'function'].includes(typeof value),
      'Give a selector or a function.',
    )
    .optional(),
  beforeNavigate: scenarioSettings.beforeNavigate,
  reset: scenarioSettings.reset,
  options: z.strictObject({ visreg: visregOptionsSchema.optional() }).optional(),
});
