// Checks that take the project as far as `compare` would, short of timing it.

import type { LoadDetail } from '../../browser/load-detail.ts';
import { inBrowser, openSession } from '../../compare/session.ts';
import { planTests } from '../../compare/tests.ts';
import { loadProject } from '../../config/load.ts';
import { SIDES } from '../../config/sides.ts';
import { UNTHROTTLED } from '../../config/viewports.ts';
import { type Measurement, WARM_UP_ROUND } from '../../sampling/sample.ts';
import { settingsOf } from '../../sites/building/plan.ts';
import { commandIn, packageManagerOf, readManifest } from '../../sites/detection/packages.ts';
import { defaultBaseline } from '../../sites/refs.ts';
import { openSides } from '../../sites/sides.ts';
import { requireRepository } from '../../sites/targets.ts';
import { toProblem } from '../../system/errors.ts';
import { withScratchFolder } from '../../system/files.ts';
import { withMachineToItself } from '../../system/locks.ts';
import { type Check, ok, skipped, warning } from './check.ts';

export const configCheck: Check = {
  name: 'config',
  async run(examination) {
    const project = await loadProject(examination.cwd, examination.configOption);
    await settingsOf(project);
    examination.project = project;
    examination.manager = await packageManagerOf(project.root);
    if (!project.configFile) {
      return [warning('There is no config, so the defaults are used.', 'Run `cwv-harness init`.')];
    }
    const open = (project.config.todo ?? []).map((item) =>
      warning(item, 'Then delete this line from "todo".'),
    );
    return [ok(project.configFile), ...open];
  },
};

export const gitCheck: Check = {
  name: 'git',
  async run(examination) {
    const { project, cwd } = examination;
    const repository = await requireRepository(project ?? { root: cwd });
    const { ref, commit } = await defaultBaseline(repository, project?.config.baseline, 'HEAD');
    examination.hasBaseline = true;
    return [ok(`The baseline is ${commit.slice(0, 7)}, the merge base with ${ref}.`)];
  },
};

/** One attempt to open both sides covers all three. The error's code says how far it got. */
const STAGES = [
  { name: 'install', codes: /^(INSTALL_|BAD_LOCAL_FILE|BAD_PACKAGE_JSON|APP_NOT|SUBMODULE_|GIT_)/ },
  { name: 'build', codes: /^(BUILD_|BAD_COMPOSE)/ },
  { name: 'serve', codes: /./ },
];

export const sidesCheck: Check = {
  name: 'install',
  async run(examination) {
    const { project, hasBaseline, manager } = examination;
    if (!project || !hasBaseline) {
      return STAGES.map(({ name }) => ({ name, ...skipped('a config and a baseline') }));
    }
    try {
      examination.sides = await openSides({}, project, examination);
    } catch (error) {
      examination.signal.throwIfAborted();
      const { code, message, nextStep } = toProblem(error);
      const failedAt = STAGES.findIndex(({ codes }) => codes.test(code));
      return STAGES.map(({ name }, index) => {
        if (index === failedAt) return { name, status: 'failed', message, nextStep };
        return {
          name,
          ...(index < failedAt ? ok('No fault so far.') : skipped('the step before')),
        };
      });
    }
    examination.defer(examination.sides.close);

    const { build, serve } = await settingsOf(project);
    const installs =
      build.installCommand === null && !serve.compose && (await readManifest(project.root));
    const install =
      installs && !manager.lockDir
        ? warning(
            'There is no lockfile, so the two sides may get different versions of a dependency.',
            `Run \`${commandIn(manager, 'install')}\` and commit the lockfile.`,
          )
        : ok(
            installs ? commandIn(manager, 'frozen') : build.installCommand || 'Nothing to install.',
          );
    return [
      { name: 'install', ...install },
      {
        name: 'build',
        ...ok(build.command ?? (serve.compose ? 'docker compose build' : 'Nothing to build.')),
      },
      {
        name: 'serve',
        ...ok(`Both sides answer${serve.edge ? ', over HTTP/2 and compressed' : ''}.`),
      },
    ];
  },
};

export const pagesCheck: Check = {
  name: 'pages',
  async run(examination) {
    const { browser, project, sides, cwd } = examination;
    if (!browser || !project || !sides) return [skipped('a browser and both servers')];
    const tests = await planTests(
      project,
      {
        pages: project.config.pages?.length ? project.config.pages : ['/'],
        viewports: ['desktop'],
      },
      cwd,
    );
    const loadEach = async (dir: string) => {
      const session = await openSession({ browser, project, sides, dir }, examination);
      const findings = [];
      for (const test of tests) {
        const { name, viewport } = test.settings;
        examination.onProgress({ kind: 'status', message: `Loading ${name}` });
        viewport.throttling = UNTHROTTLED;
        const loads: Loads = {};
        await inBrowser(session, test).sampler.measure(
          { order: [...SIDES], round: WARM_UP_ROUND, attempt: 1 },
          (side, load) => {
            loads[side] = load;
          },
        );
        findings.push({ name: `page ${name}`, ...findingOn(loads) });
      }
      return findings;
    };
    return withMachineToItself(examination, () => withScratchFolder(loadEach));
  },
};

type Loads = Partial<Record<(typeof SIDES)[number], Measurement<LoadDetail>>>;

function findingOn({ baseline, candidate }: Loads) {
  if (candidate?.failure) {
    const { message, nextStep } = candidate.failure;
    return { status: 'failed', message, nextStep } as const;
  }
  if (baseline?.failure) {
    return warning(
      `It works only on the candidate. ${baseline.failure.message}`,
      'If the page is new, there is nothing to do.',
    );
  }
  const { redirectedTo, noLcpReason, consoleErrors = [] } = candidate?.detail ?? {};
  if (redirectedTo) {
    return warning(
      `It redirects to ${redirectedTo}.`,
      'Put that page in "pages", or set up signing in.',
    );
  }
  if (noLcpReason)
    return warning(`It has no LCP: ${noLcpReason}`, 'Its other metrics are still compared.');
  if (consoleErrors.length > 0) {
    return warning(
      `It logs an error: ${consoleErrors[0]}`,
      'Check that it has the services and variables that it needs.',
    );
  }
  return ok('It loads on both sides.');
}
