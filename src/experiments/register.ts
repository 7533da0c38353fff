// `new`: fixes the question, the baseline and the protocol before anything is measured.

import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import { loadProject, type Project } from '../config/load.ts';
import { MAX_PAGES, MAX_ROUNDS } from '../config/measurement-settings.ts';
import type { Scenario } from '../scenarios/load.ts';
import { commitsNamed } from '../sites/refs.ts';
import { requireRepository } from '../sites/targets.ts';
import type { RunContext } from '../system/context.ts';
import { usageError } from '../system/errors.ts';
import { writeJson } from '../system/files.ts';
import { checked } from '../system/options.ts';
import { packageVersion } from '../system/paths.ts';
import { amount, DECLARABLE } from '../verdict/gates/evidence.ts';
import { barFor } from '../verdict/gates/grade.ts';
import type { Objective } from '../verdict/gates/grade-schema.ts';
import { effectUnit } from '../verdict/gates/objective.ts';
import { labelOf } from '../verdict/site-metrics.ts';
import { checkRounds, targetNames } from './battery/battery.ts';
import { batteryTests, scenariosBySide } from './battery/conditions.ts';
import { refuseHeldOut } from './held-out.ts';
import { pageFinder } from './page-identity.ts';
import { hashOfProtocol, protocolOf } from './record/protocol.ts';
import {
  EXPERIMENT_NAME,
  experimentDir,
  experimentNames,
  MAX_HYPOTHESIS,
  REGISTRATION_FILE,
  type Registration,
} from './record/registration.ts';
import { objectiveNamed, recordRules } from './record/rules.ts';
import { readAllTrials, type Trial } from './record/trial-ledger.ts';
import { type ProjectOptions, slugOf, writeGitFiles } from './scaffold.ts';
import { splitPages } from './split.ts';

export const newOptionsSchema = z.strictObject({
  name: z.string().describe('Such as 0001-inline-css. A slug alone gets the next number.'),
  hypothesis: z.string().trim().min(1).max(MAX_HYPOTHESIS).optional(),
  profile: z.string().default('lcp').describe('An objective profile, or its metric.'),
  pages: z
    .array(z.string())
    .min(1)
    .max(MAX_PAGES)
    .optional()
    .describe('Target pages or scenarios.'),
  smallestEffect: z.number().positive().optional(),
  baseline: z.string().default('HEAD').describe('A git ref.'),
  rounds: z.int().min(1).max(MAX_ROUNDS).optional(),
  declare: z.array(z.enum(DECLARABLE)).default([]).describe('What is meant to change.'),
  amendGates: z.string().trim().min(1).max(MAX_HYPOTHESIS).optional(),
});

export type NewOptions = z.input<typeof newOptionsSchema> & ProjectOptions;

export interface Registered {
  schemaVersion: 1;
  file: string;
  /** The bar if the next trial is this one. */
  bar: number;
  /** Those of a run, before retries. */
  loads: number;
  registration: Registration;
}

export async function newExperiment(
  { config: given, ...request }: NewOptions,
  { cwd }: RunContext,
): Promise<Registered> {
  const options = checked(newOptionsSchema, request, 'new');
  const project = await loadProject(cwd, given);
  const { config } = project;
  const trials = await readAllTrials(project);
  const name = unusedName(options.name, project, trials);
  const profile = objectiveNamed(options.profile, config);
  const objective = {
    ...profile,
    smallestEffect: options.smallestEffect ?? profile.smallestEffect,
  };
  const baselineCommit = await commitOf(options.baseline, project);

  await writeGitFiles(project);
  await splitPages(project);
  const { measured } = await scenariosBySide(project);
  const targetPages = await targetsOf(options.pages, measured, objective, project);
  const tests = batteryTests(measured, targetPages, config);
  const bar = barFor(config.alpha, trials.length + 1);
  const rounds = checkRounds(options.rounds, tests, bar, config);
  const protocol = await protocolOf(project, measured);
  await recordRules(project, options.amendGates);

  const { metric, smallestEffect } = objective;
  const claim = `lowers ${labelOf(metric)} by at least ${amount(smallestEffect, effectUnit(metric))}`;
  const registration: Registration = {
    version: 1,
    name,
    hypothesis:
      options.hypothesis ?? `The change "${name.slice(5).replaceAll('-', ' ')}" ${claim}.`,
    objective,
    targetPages,
    declaredChanges: options.declare,
    baselineCommit,
    rounds,
    registeredAt: new Date().toISOString(),
    harnessVersion: packageVersion(),
    protocolHash: hashOfProtocol(protocol),
    protocol,
  };
  const file = join(experimentDir(project, name), REGISTRATION_FILE);
  await mkdir(experimentDir(project, name), { recursive: true });
  await writeJson(file, registration);
  return { schemaVersion: 1, file, bar, loads: 2 * tests.length * (rounds + 1), registration };
}

function unusedName(typed: string, project: Project, trials: Trial[]): string {
  const taken = [...experimentNames(project), ...trials.map(({ experiment }) => experiment)];
  const next = String(Math.max(0, ...taken.map((name) => Number.parseInt(name, 10))) + 1);
  const [, number = next, slug] = /^(?:(\d{1,4})(?:-|$))?(.*)/.exec(slugOf(typed)) ?? [];
  const name = `${number.padStart(4, '0')}-${slug}`;
  const twin = taken.find((each) => each.startsWith(name.slice(0, 5)));
  if (EXPERIMENT_NAME.test(name) && !twin) return name;
  throw usageError(
    twin ? 'NAME_IN_USE' : 'BAD_NAME',
    twin ? `There is already an experiment ${twin}.` : `"${typed}" is not a number and a slug.`,
    `Use --name ${next.padStart(4, '0')}-${slug || 'slug'}.`,
  );
}

async function commitOf(ref: string, project: Project): Promise<string> {
  const [commit] = await commitsNamed(await requireRepository(project), ref);
  if (commit) return commit;
  throw usageError(
    'UNKNOWN_BASELINE',
    `This repository has no commit "${ref}".`,
    'Commit the site as it is before the change, or name that commit with --baseline.',
  );
}

async function targetsOf(
  typed: string[] | undefined,
  measured: Scenario[],
  objective: Objective,
  project: Project,
): Promise<string[]> {
  const names = targetNames(measured, objective, project.config);
  const pages = typed?.filter((each) => !names.includes(each)) ?? [];
  await refuseHeldOut(project, pages);
  const find = pageFinder(names.filter((name) => name.startsWith('/')));
  return [...new Set(typed?.map((each) => (pages.includes(each) && find(each)) || each) ?? names)];
}
