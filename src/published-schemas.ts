import { configSchema } from './config/schema.ts';
import { reportSchema } from './verdict/report-schema.ts';
import { profileSchema } from './verdict/single-site/profile-schema.ts';
import { auditReportSchema } from './verdict/single-site/schema.ts';

/** The build writes each to `dist/schemas/NAME.schema.json`. */
export const publishedSchemas = {
  config: configSchema,
  report: reportSchema,
  audit: auditReportSchema,
  profile: profileSchema,
};
