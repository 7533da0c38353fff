import { z } from 'zod';
import { checkSettings } from './check-settings.ts';
import { experimentSettings } from './experiment-settings.ts';
import { fieldSettings } from './field-settings.ts';
import { measurementSettings } from './measurement-settings.ts';
import { scenarioSettings } from './scenario-settings.ts';
import { siteSettings } from './site-settings.ts';

export const configSchema = z.strictObject({
  $schema: z.string().optional().describe('Lets an editor check and complete the file.'),
  version: z.literal(1).default(1).describe('The version of this format.'),
  ...siteSettings,
  ...measurementSettings,
  ...scenarioSettings,
  ...checkSettings,
  ...experimentSettings,
  ...fieldSettings,
});

/** A config as the user writes it. */
export type UserConfig = z.input<typeof configSchema>;

/** A config with every default filled in. */
export type Config = z.output<typeof configSchema>;

/** Gives `cwv.config.ts` its types. */
export function defineConfig(config: UserConfig): UserConfig {
  return config;
}
