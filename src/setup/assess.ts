// Finds the scenarios that can pass falsely: by reading them and, given a site, by running them.

import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import pMap from 'p-map';
import type { Page } from 'playwright-core';
import { type PlannedTest, testsOf } from '../compare/tests.ts';
import { visregOptions } from '../config/check-settings.ts';
import { loadProject } from '../config/load.ts';
import type { UserConfig } from '../config/schema.ts';
import { isHeldOut } from '../experiments/held-out.ts';
import { assessFiles } from '../scenarios/assess/assess-files.ts';
import { type Finding, finding, type Whereabouts } from '../scenarios/assess/findings.ts';
import { loadScenarios, scenarioFiles } from '../scenarios/load.ts';
import { type RunContext, runContext } from '../system/context.ts';
import { usageError } from '../system/errors.ts';
import { isFolder, portablePath } from '../system/folders.ts';
import type { Assessment } from '../verdict/scenario-writing.ts';
import { LOADS_AT_ONCE, type TrialSite, withTrialSite } from './trial-site.ts';

export interface AssessOptions {
  /** Scenario files, or folders of them. By default, all. */
  files?: string[];
  /** An address, a folder or a git ref, for a trial run. */
  site?: string;
  config?: string | UserConfig;
  ignoreHttpsErrors?: boolean;
}

export async function assess(
  options: AssessOptions = {},
  given: Partial<RunContext> = {},
): Promise<Assessment> {
  const context = runContext(given);
  const project = await loadProject(context.cwd, options.config);
  project.config.ignoreHttpsErrors ||= options.ignoreHttpsErrors ?? false;
  const filesAt = (path: string) => {
    const scenarioDir = resolve(context.cwd, path);
    if (/\.[cm]?[jt]s$/.test(path) && existsSync(scenarioDir)) {
      return [portablePath(project.root, scenarioDir)];
    }
    const found = isFolder(scenarioDir)
      ? scenarioFiles({ ...project, config: { ...project.config, scenarioDir } })
      : [];
    if (found.length > 0) return found;
    const nextStep = 'Check the path, or write some with `cwv-harness discover`.';
    throw usageError('NO_SCENARIOS', `There is no scenario file at ${path}.`, nextStep);
  };
  const paths = options.files?.length
    ? options.files
    : [resolve(project.root, project.config.scenarioDir)];
  const files = [...new Set(paths.flatMap(filesAt))];
  const { scenarios, findings } = assessFiles(project.root, files);

  let site: string | null = null;
  if (options.site !== undefined) {
    const heldOut = await isHeldOut(project);
    const loaded = await loadScenarios(project, files);
    const tests = testsOf(
      loaded.filter(({ journey }) => !heldOut(journey.path)),
      project.config,
    );
    await withTrialSite(options.site, project, context, async (trial) => {
      site = trial.site.label;
      // Steps may write, and `reset` would then undo them under another scenario.
      for (const test of tests.filter(({ settings }) => settings.hasSteps)) {
        findings.push(...(await tryOut(trial, test, scenarios)));
      }
      const pages = tests.filter(({ settings }) => !settings.hasSteps);
      const tryPage = (test: PlannedTest) => tryOut(trial, test, scenarios);
      findings.push(...(await pMap(pages, tryPage, { concurrency: LOADS_AT_ONCE })).flat());
    });
  }
  findings.sort(
    (one, other) => one.filePath.localeCompare(other.filePath) || one.line - other.line,
  );
  return { schemaVersion: 1, scenarios: scenarios.length, site, findings };
}

function tryOut(
  trial: TrialSite,
  { scenario, settings }: PlannedTest,
  declared: Whereabouts[],
): Promise<Finding[]> {
  const { name, viewport, categories, filePath = '' } = settings;
  const line = declared.find((each) => each.scenario === scenario.name)?.line ?? 1;
  const found = (rule: Finding['rule'], detail: string, at = line) =>
    finding(
      rule,
      { scenario: name, filePath, line: at },
      trial.mask(`On ${viewport.label}: ${detail}`),
    );
  trial.onProgress({ kind: 'status', message: `Trying ${name} on ${viewport.label}` });

  return trial.take({ journey: scenario.journey, viewport }, async ({ failure, loaded, visit }) => {
    if (failure) {
      return [
        found('trial-failed', failure.message, Number(failure.source?.split(':').at(-1) ?? line)),
      ];
    }
    const findings = loaded?.redirectedTo ? [found('other-page', `${loaded.redirectedTo}.`)] : [];
    const { selectors } = visregOptions(trial.project.config.visreg, scenario.options?.visreg);
    for (const selector of categories.includes('visreg') ? selectors : []) {
      if (selector === 'document' || selector === 'viewport') continue;
      const lack = await whatIsLacking(visit.page, selector);
      if (lack) findings.push(found('empty-capture', `"${selector}" ${lack}.`));
    }
    return findings;
  });
}

async function whatIsLacking(page: Page, selector: string): Promise<string | undefined> {
  const all = page.locator(selector);
  const count = await all.count().catch(() => null);
  if (!count) return count === null ? 'is not a valid selector' : 'matches nothing';
  const visible = all.filter({ visible: true });
  if ((await visible.count()) === 0) return 'is not visible';
  const showsSomething = await visible.first().evaluate(
    (root) =>
      // biome-ignore lint/performance/useDomNodeTextContent: only text that is shown counts
      Boolean((root as HTMLElement).innerText?.trim()) ||
      [root, ...root.querySelectorAll('*')].some(
        (element) =>
          element.shadowRoot ||
          element.matches(
            'img,svg,canvas,video,iframe,object,embed,input,select,textarea,button',
          ) ||
          getComputedStyle(element).backgroundImage !== 'none',
      ),
  );
  return showsSomething ? undefined : 'holds no text, picture or control';
}
