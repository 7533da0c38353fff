export { type Config, defineConfig, type UserConfig } from './config/schema.ts';
export type { Progress, RunContext } from './system/context.ts';
export { HarnessError, type Problem } from './system/errors.ts';
