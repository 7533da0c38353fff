// The library. Configs and scenarios import this too, so the engine loads only when it is called.
import type * as comparing from './compare/compare.ts';

export type { CompareOptions } from './compare/options.ts';
export type { PageTools, StepTools } from './config/journey.ts';
export { type Config, defineConfig, type UserConfig } from './config/schema.ts';
export { abTest, type ScenarioOptions } from './scenarios/define.ts';
export type { Progress, RunContext } from './system/context.ts';
export { HarnessError, type Problem } from './system/errors.ts';
export type { MetricResult, Verdict } from './verdict/metric.ts';
export type { Report, TestResult } from './verdict/report-schema.ts';

export const compare: typeof comparing.compare = async (...args) =>
  (await import('./compare/compare.ts')).compare(...args);
