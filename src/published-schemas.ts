import { configSchema } from './config/schema.ts';

/** The build writes each to `dist/schemas/NAME.schema.json`. */
export const publishedSchemas = { config: configSchema };
