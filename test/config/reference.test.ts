import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { configReference } from '../../scripts/config-reference.ts';
import { configSchema } from '../../src/config/schema.ts';
import { packagePath } from '../../src/system/paths.ts';

const page = readFileSync(packagePath('docs', 'config.md'), 'utf8');

test('docs/config.md is current', () => {
  expect(page, 'Run `npx jiti scripts/config-docs.ts`.').toBe(configReference());
});

test('its example is a valid config', () => {
  expect(
    configSchema.safeParse(JSON.parse(/```json(.*?)```/s.exec(page)[1])).error,
  ).toBeUndefined();
});
