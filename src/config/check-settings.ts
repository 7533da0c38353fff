// The part of the config for the visual and accessibility checks.
import { z } from 'zod';

/** Also a scenario's `options.visreg`. */
export const visregOptionsSchema = z.strictObject({});

export const checkSettings = {};
