// What the `servers` workflows share: reading their options, and planning the sides.
import { loadProject, type Project } from '../config/load.ts';
import { SIDES, type SideName } from '../config/sides.ts';
import type { Plan } from '../sites/building/plan.ts';
import { runningKept } from '../sites/serving/kept.ts';
import { requireRepository, type SideNames, targetOf, targetsOf } from '../sites/targets.ts';
import type { RunContext } from '../system/context.ts';
import { usageError } from '../system/errors.ts';
import type { Repository } from '../system/git.ts';

export interface ServersOptions {
  config?: string;
}

export interface Setting {
  project: Project;
  repository: Repository;
}

export async function settingOf({ config }: ServersOptions, context: RunContext): Promise<Setting> {
  const project = await loadProject(context.cwd, config);
  return { project, repository: await requireRepository(project) };
}

export function oneOf<T extends string>(choices: readonly T[], typed: string, what: string): T {
  const choice = choices.find((name) => name === typed.trim().toLowerCase());
  if (choice) return choice;
  throw usageError(
    'BAD_OPTION',
    `There is no ${what} "${typed}".`,
    `Choose from: ${choices.join(', ')}.`,
  );
}

export const rolesFor = (side?: string) =>
  side === undefined ? SIDES : [oneOf(SIDES, side, 'side')];

export async function plansFor(
  names: SideNames,
  roles: readonly SideName[],
  { project }: Setting,
  { cwd }: RunContext,
): Promise<Plan[]> {
  const targets = roles.includes('baseline')
    ? await targetsOf(names, project, cwd)
    : {
        baseline: null,
        candidate: await targetOf(names.candidate ?? '.', 'candidate', project, cwd),
      };
  return roles.map((role) => {
    const target = targets[role];
    if (target?.kind === 'git') return target.plan;
    throw usageError(
      'NOT_A_GIT_SIDE',
      `The ${role}, ${target?.label}, is not built from git, so there is no server to keep.`,
      'Name a git ref, or "." for the working tree.',
    );
  });
}

/** The names that the running sides were started with. */
export function startedAs({ repository }: Setting): SideNames {
  return Object.fromEntries(SIDES.map((role) => [role, runningKept(repository, role)?.name]));
}
