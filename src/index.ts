// The library. Configs and scenarios import this too, so a workflow loads only when it is called.
import { type RunContext, runContext } from './system/context.ts';

export type { CompareOptions } from './compare/options.ts';
export type { PageTools, StepTools } from './config/journey.ts';
export { type Config, defineConfig, type UserConfig } from './config/schema.ts';
export { abTest, type ScenarioOptions } from './scenarios/define.ts';
export type { Progress, RunContext } from './system/context.ts';
export { HarnessError, type Problem } from './system/errors.ts';
export type { MetricResult, Verdict } from './verdict/metric.ts';
export type { Report, TestResult } from './verdict/report-schema.ts';

type Workflow<Options, Result> = (options: Options, context: RunContext) => Promise<Result>;

function lazy<Options, Result>(load: () => Promise<Workflow<Options, Result>>) {
  return async (options: Options, context?: Partial<RunContext>): Promise<Result> =>
    (await load())(options, runContext(context));
}

/**
 * Compares two versions of a site. A run that fails, or is aborted once sampling has begun, still
 * resolves: see `summary`. One that cannot begin rejects with a `HarnessError`.
 */
export const compare: typeof import('./compare/compare.ts').compare = async (...args) =>
  (await import('./compare/compare.ts')).compare(...args);

export const measure = lazy(async () => (await import('./compare/measure.ts')).measure);
export const bisect = lazy(async () => (await import('./compare/bisect/bisect.ts')).bisect);
export const cost = lazy(async () => (await import('./compare/cost.ts')).cost);
export const audit = lazy(async () => (await import('./audit/audit.ts')).audit);
export const profile = lazy(async () => (await import('./audit/profile.ts')).profile);
/** What `lab compare` does. */
export const compareCommands = lazy(
  async () => (await import('./lab/compare-commands.ts')).compareCommands,
);
