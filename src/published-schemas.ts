import { configSchema } from './config/schema.ts';
import { reportSchema } from './verdict/report-schema.ts';

/** The build writes each to `dist/schemas/NAME.schema.json`. */
export const publishedSchemas = { config: configSchema, report: reportSchema };
