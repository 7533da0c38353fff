// Gates may be tightened freely. To weaken one takes an amendment, which stays on record.
import type { Profile } from '../../config/experiment-settings.ts';
import type { Project } from '../../config/load.ts';
import type { Config } from '../../config/schema.ts';
import { scenarioFiles } from '../../scenarios/load.ts';
import { type Problem, usageError } from '../../system/errors.ts';
import { type LedgerRecord, updateLedger } from '../../system/ledger/ledger.ts';
import type { Objective } from '../../verdict/gates/grade-schema.ts';
import { BUILT_IN_PROFILES } from '../../verdict/gates/objective.ts';
import { type Rules, weakenings } from '../../verdict/gates/strictness.ts';
import { metricRules } from '../../verdict/site-metrics.ts';
import { armsOf, configuredPages } from '../battery/conditions.ts';
import { type Entry, trialLedger } from './trial-ledger.ts';

const profilesOf = (config: Config): Map<string, Profile> =>
  new Map(Object.entries({ ...BUILT_IN_PROFILES, ...config.experiments.profiles }));

/** A profile by its name, or else the first one for the metric of that name. */
export function objectiveNamed(typed: string, config: Config): Objective {
  const name = typed.trim().toLowerCase();
  const all = [...profilesOf(config)].map(([profile, aim]) => ({ profile, ...aim }));
  const found =
    all.find(({ profile }) => profile === name) ??
    all.find(({ metric }) => metric.toLowerCase() === name);
  if (found) return found;
  throw usageError(
    'UNKNOWN_PROFILE',
    `There is no objective profile "${typed}".`,
    `Choose from ${all.map(({ profile }) => profile).join(', ')}, or add it to \`experiments.profiles\`.`,
  );
}

function rulesOf(project: Project): Rules {
  const { config } = project;
  const under = (prefix: string, values: Record<string, number>) =>
    Object.entries(values).map(([name, value]) => [`${prefix}.${name}`, value] as const);
  const thresholds = Object.entries(metricRules(config.thresholds))
    .filter(([, { decides }]) => decides)
    .flatMap(([metric, { threshold }]) =>
      under(`thresholds.${metric}`, {
        absolute: threshold.absolute,
        percent: Number((100 * threshold.relative).toPrecision(10)),
      }),
    );
  const arms = Object.entries(armsOf(config)).map(
    ([name, changes]) =>
      `the arm ${name}${config.experiments.arms ? ` ${JSON.stringify(changes)}` : ''}`,
  );
  return {
    ceilings: Object.fromEntries([
      ['alpha', config.alpha],
      ...thresholds,
      ...under('budgets', config.budgets),
      ...under('experiments.gates', config.experiments.gates),
    ]),
    floors: Object.fromEntries(
      [...profilesOf(config)].map(([name, { smallestEffect }]) => [
        `experiments.profiles.${name}.smallestEffect`,
        smallestEffect,
      ]),
    ),
    checks: [
      ...arms,
      ...configuredPages(config).map((page) => `the page ${page}`),
      ...scenarioFiles(project).map((file) => `the scenario file ${file}`),
      ...(config.smoke ? [`the smoke command "${config.smoke.command}"`] : []),
    ],
    exemptions: [
      ...config.cloaking.stripPatterns.map((pattern) => `cloaking.stripPatterns "${pattern}"`),
      ...config.block.map((pattern) => `block "${pattern}"`),
    ],
  };
}

/** The rules from the last amendment on. Merged branches may each have added some. */
function standingRules(records: readonly LedgerRecord<Entry>[]): Rules[] {
  const entries = records.flatMap(({ data }) => (data.type === 'rules' ? data : []));
  const lastAmendment = entries.findLastIndex(({ reason }) => reason !== undefined);
  return entries.slice(Math.max(0, lastAmendment)).map(({ rules }) => rules);
}

export function weakenedGates(
  project: Project,
  records: readonly LedgerRecord<Entry>[],
): Problem | null {
  const now = rulesOf(project);
  const found = new Set(standingRules(records).flatMap((before) => weakenings(before, now)));
  if (found.size === 0) return null;
  return {
    code: 'GATES_WEAKENED',
    message: `The gates are weaker than the ledger records:${[...found].map((each) => `\n  ${each}`).join('')}`,
    nextStep:
      'Undo that in the config. If the owner of the site wants it, they put it on record with `new --amend-gates REASON`.',
  };
}

/** Refuses gates that are weaker than those on record, unless there is a `reason`, and records them. */
export async function recordRules(project: Project, reason?: string): Promise<void> {
  const rules = rulesOf(project);
  await updateLedger(trialLedger(project), (records): Entry[] => {
    const problem = weakenedGates(project, records);
    if (problem && reason) return [{ type: 'rules', rules, reason }];
    if (problem) throw usageError(problem.code, problem.message, problem.nextStep);
    const isKnown = standingRules(records).some(
      (each) => JSON.stringify(each) === JSON.stringify(rules),
    );
    return isKnown ? [] : [{ type: 'rules', rules }];
  });
}
