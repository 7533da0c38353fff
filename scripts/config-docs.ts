// Writes docs/config.md from the schema: `npx jiti scripts/config-docs.ts`.
import { writeFileSync } from 'node:fs';
import { packagePath } from '../src/system/paths.ts';
import { configReference } from './config-reference.ts';

writeFileSync(packagePath('docs', 'config.md'), configReference());
