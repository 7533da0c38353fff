import { existsSync, readdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { z } from 'zod';
import type { Journey } from '../config/journey.ts';
import type { Project } from '../config/load.ts';
import { pagePath } from '../config/pages.ts';
import { messageOf, usageError } from '../system/errors.ts';
import { portablePath } from '../system/folders.ts';
import { importUserModule } from '../system/user-modules.ts';
import { type Declaration, declaredBy } from './define.ts';
import { scenarioOptionsSchema } from './options.ts';

type Options = z.output<typeof scenarioOptionsSchema>;

export interface Scenario extends Pick<Options, 'viewports' | 'categories' | 'options'> {
  name: string;
  journey: Journey;
}

/** A configured page is a scenario with no steps. */
export function pageScenario(typed: string, { config }: Project): Scenario {
  const path = pagePath(typed);
  return { name: path, journey: { path, beforeNavigate: config.beforeNavigate } };
}

/** Paths from the project's root, with forward slashes. */
export function scenarioFiles({ root, config }: Project): string[] {
  const dir = resolve(root, config.scenarioDir);
  if (!existsSync(dir)) return [];
  return readdirSync(dir, { recursive: true, encoding: 'utf8' })
    .filter((file) => /\.abtest\.[cm]?[jt]s$/.test(file) && !file.includes('node_modules'))
    .map((file) => portablePath(root, join(dir, file)))
    .sort();
}

export async function loadScenarios(
  project: Project,
  files = scenarioFiles(project),
): Promise<Scenario[]> {
  const scenarios = new Map<string, Scenario>();
  for (const filePath of files) {
    for (const declaration of await declarationsIn(project, filePath)) {
      const scenario = checked(declaration, filePath, project);
      const twin = scenarios.get(scenario.name);
      if (twin) {
        const where = [...new Set([twin.journey.filePath, filePath])].join(' and ');
        const message = `Two scenarios are named "${scenario.name}", in ${where}.`;
        throw usageError('BAD_SCENARIO', message, 'Rename one of them.');
      }
      scenarios.set(scenario.name, scenario);
    }
  }
  return [...scenarios.values()];
}

async function declarationsIn({ root }: Project, filePath: string): Promise<Declaration[]> {
  const declared = await declaredBy(() => importUserModule(resolve(root, filePath))).catch(
    (error) => {
      throw usageError(
        'BAD_SCENARIO',
        `${filePath} did not load: ${messageOf(error)}`,
        'Fix the file.',
      );
    },
  );
  if (declared.length > 0) return declared;
  const nextStep = 'Call `abTest` in it, or give it a name without `.abtest`.';
  throw usageError('BAD_SCENARIO', `${filePath} declares no scenario.`, nextStep);
}

const declarationSchema = z.object({
  name: z.string().trim().min(1),
  options: scenarioOptionsSchema,
  steps: z.function().optional(),
});

function checked(declaration: Declaration, filePath: string, { config }: Project): Scenario {
  const { data, error } = declarationSchema.safeParse(declaration);
  if (!data) {
    throw usageError(
      'BAD_SCENARIO',
      `"${declaration.name}" in ${filePath} is not valid:\n${z.prettifyError(error)}`,
      `Write abTest(name, options, steps). The options are ${Object.keys(scenarioOptionsSchema.shape).join(', ')}.`,
    );
  }
  const { startingPath, ready, beforeNavigate, reset, ...rest } = data.options;
  const { steps } = declaration;
  const journey: Journey = {
    path: pagePath(startingPath),
    filePath,
    ready,
    steps,
    reset: inTurn(steps && config.reset, reset),
    beforeNavigate: inTurn(config.beforeNavigate, beforeNavigate),
  };
  return { name: data.name, journey, ...rest };
}

/** The config's hook, then the scenario's. */
function inTurn<Tools>(...hooks: (((tools: Tools) => unknown) | undefined)[]) {
  if (!hooks.some(Boolean)) return undefined;
  return async (tools: Tools) => {
    for (const hook of hooks) await hook?.(tools);
  };
}
