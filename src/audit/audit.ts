// One site as it stands, with nothing to compare it to.

import { join, resolve } from 'node:path';
import {
  checkOutFolder,
  newRunFolder,
  pruneOldRuns,
  publishRun,
  RUN_FILES,
} from '../compare/runs/run-folder.ts';
import { type PlannedTest, planTests } from '../compare/tests.ts';
import { loadProject, type Project } from '../config/load.ts';
import { pagePath } from '../config/pages.ts';
import { isHeldOut, refuseHeldOut } from '../experiments/held-out.ts';
import { type RunContext, runContext } from '../system/context.ts';
import { type Problem, toProblem, usageError } from '../system/errors.ts';
import { writeJson } from '../system/files.ts';
import { checked } from '../system/options.ts';
import { packageVersion } from '../system/paths.ts';
import {
  type AuditEvidence,
  judgeAuditedTest,
  summarizeAudit,
} from '../verdict/single-site/judge.ts';
import { AUDIT_VERSION, type AuditReport } from '../verdict/single-site/schema.ts';
import { askForSummary } from './ai-summary.ts';
import { Auditor } from './auditor.ts';
import { writeAuditHtml } from './html-report.ts';
import { type OpenSite, pathOnSite, withSite } from './open-site.ts';
import { type AuditOptions, auditOptionsSchema } from './options.ts';

type CheckedOptions = ReturnType<typeof auditOptionsSchema.parse>;
type AuditedPlan = PlannedTest & { skippedBecause?: string };

/**
 * Audits a site. An audit that fails its checks, or is aborted once it has begun, still resolves:
 * see `summary`. One that cannot begin rejects with a `HarnessError`.
 */
export async function audit(
  request: AuditOptions = {},
  given: Partial<RunContext> = {},
): Promise<AuditReport> {
  const context = runContext(given);
  const options = checked(auditOptionsSchema, request, 'audit');
  const project = await loadProject(context.cwd, options.config);
  project.config.ignoreHttpsErrors ||= options.ignoreHttpsErrors ?? false;
  const tests = await planAudit(project, options, context.cwd);
  const out = options.out ? resolve(context.cwd, options.out) : join(project.root, 'audit-results');
  await checkOutFolder(out);

  const report = await withSite(options, project, context, async (open) =>
    collect(open, tests, await newRunFolder(out), options.loads),
  );
  const { runDir, warnings } = report.meta;
  if (options.aiSummary && ['passed', 'failed'].includes(report.summary.status)) {
    const answer = await askForSummary(report, context);
    if ('text' in answer) report.aiSummary = { writtenBy: 'model', text: answer.text };
    else warnings.push(answer);
  }
  await writeJson(join(runDir, RUN_FILES.report), report);
  await writeAuditHtml(runDir, report);
  await publishRun(out, runDir);
  if (!options.keepOldResults) await pruneOldRuns(out);
  return report;
}

/** A held-out page is refused if it was asked for by name, and otherwise passed over. */
async function planAudit(
  project: Project,
  options: CheckedOptions,
  cwd: string,
): Promise<AuditedPlan[]> {
  const onSite = (path: string) => pathOnSite(options.url, path);
  const tests = await planTests(project, options, cwd);
  await refuseHeldOut(project, (options.pages ?? []).map(pagePath).map(onSite));
  const heldOut = await isHeldOut(project);
  const reasonToSkip = ({ settings, scenario }: PlannedTest) => {
    if (heldOut(onSite(scenario.journey.path))) return 'The page is held out for experiments.';
    const isVisualOnly = settings.categories.every((each) => each === 'visreg');
    return isVisualOnly ? 'It has only a visual check, which needs two sides.' : undefined;
  };
  const planned = tests.map((test) => ({ ...test, skippedBecause: reasonToSkip(test) }));
  if (planned.some(({ skippedBecause }) => !skippedBecause)) return planned;
  await refuseHeldOut(project, [
    ...new Set(tests.map(({ scenario }) => onSite(scenario.journey.path))),
  ]);
  const nextStep = 'Include perf or accessibility in the categories.';
  throw usageError('NO_SUCH_TEST', 'An audit makes no visual checks.', nextStep);
}

/** However it ends, the tests that were finished get their report. */
async function collect(
  open: OpenSite,
  planned: AuditedPlan[],
  runDir: string,
  loads: number,
): Promise<AuditReport> {
  const { site, browser, signal, project } = open;
  const { budgets, accessibility } = project.config;
  const startedAt = new Date().toISOString();
  const auditor = new Auditor(open, runDir, loads);
  const errors: Problem[] = [];
  const evidenceFor = async (test: AuditedPlan): Promise<AuditEvidence> => {
    const skipped = (reason = 'The audit ended before this test was done.'): AuditEvidence => ({
      outcomes: [{ stage: 'load', kind: 'skipped', reason }],
    });
    if (test.skippedBecause || signal.aborted || errors.length > 0)
      return skipped(test.skippedBecause);
    return auditor.evidenceFor(test).catch((error) => {
      const problem = toProblem(error);
      if (!signal.aborted) errors.push({ ...problem, message: open.mask(problem.message) });
      return skipped();
    });
  };
  const firstOnPage = new Map<string | undefined, string>();
  const tests = [];
  for (const test of planned) {
    const evidence = await evidenceFor(test);
    const duplicateOf = firstOnPage.get(evidence.pageKey);
    if (evidence.pageKey && !duplicateOf) firstOnPage.set(evidence.pageKey, test.settings.id);
    tests.push(judgeAuditedTest(test.settings, evidence, { budgets, duplicateOf }));
  }
  const { failOnViolation } = accessibility;
  const ending = { interrupted: signal.aborted, hasError: errors.length > 0, failOnViolation };
  return {
    schemaVersion: AUDIT_VERSION,
    meta: {
      site: site.label,
      commit: site.commit,
      startedAt,
      harnessVersion: packageVersion(),
      browserVersion: browser.version(),
      runDir,
      errors,
      warnings: [],
    },
    summary: summarizeAudit(tests, ending),
    tests,
  };
}
