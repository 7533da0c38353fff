import type { z } from 'zod';
import type { Journey, StepTools } from '../config/journey.ts';
import type { scenarioOptionsSchema } from './options.ts';

export type ScenarioOptions = z.input<typeof scenarioOptionsSchema>;

export interface Declaration {
  name: string;
  options: ScenarioOptions;
  steps?: Journey['steps'];
}

// On the global object, so that it works whichever copy of this package a scenario imports.
const registry = globalThis as { [key: symbol]: Declaration[] | undefined };
const KEY = Symbol.for('cwv-harness.scenarios');

/** Declares a scenario. Its steps start once the page has loaded and settled. */
export function abTest(
  name: string,
  options: ScenarioOptions,
  steps?: (tools: StepTools) => unknown,
): void {
  registry[KEY]?.push({ name, options, steps });
}

/** The scenarios that are declared while `load` runs. */
export async function declaredBy(load: () => Promise<unknown>): Promise<Declaration[]> {
  const declared: Declaration[] = [];
  registry[KEY] = declared;
  await load().finally(() => delete registry[KEY]);
  return declared;
}
