// From what was seen of one site to chips and an exit code.

import type { LoadDetail } from '../../browser/load-detail.ts';
import type { MetricName } from '../../config/measurement-settings.ts';
import type { Violation } from '../../config/page-findings.ts';
import { type Sample, WARM_UP_ROUND } from '../../sampling/sample.ts';
import { groupBy } from '../../stats/groups.ts';
import { median } from '../../stats/summary.ts';
import { diagnose } from '../causes/diagnosis.ts';
import { isLoad, type Load, medianLoad } from '../causes/loads.ts';
import { rounded } from '../causes/paired.ts';
import { gravestFirst } from '../checks/accessibility.ts';
import { FAILING_CHIPS } from '../chips.ts';
import { EXIT } from '../exit-codes.ts';
import { ratingOf } from '../rating.ts';
import type { TestSettings } from '../run-settings.ts';
import { SHOWN_TIME, SITE_METRICS } from '../site-metrics.ts';
import { commonest } from '../timing-stage.ts';
import { type AgentEvidence, judgeAgentReadiness } from './agent-readiness.ts';
import type { LighthouseSummary } from './profile-schema.ts';
import {
  AUDIT_CHIPS,
  type AuditChip,
  type AuditedTest,
  type AuditMetric,
  type AuditOutcome,
  type AuditReport,
} from './schema.ts';

const ELEMENTS_PER_RULE = 10;
const TIMELINE_REQUESTS = 100;

const FAILURES: Partial<Record<AuditChip, readonly [string, string]>> = {
  broken: FAILING_CHIPS.broken,
  'accessibility violation': [
    'test with accessibility violations',
    'tests with accessibility violations',
  ],
  'accessibility error': FAILING_CHIPS['accessibility error'],
  'accessibility blocked': FAILING_CHIPS['accessibility blocked'],
};

export interface AuditEvidence {
  outcomes: AuditOutcome[];
  /** The same for every test whose load ends on the same page. */
  pageKey?: string;
  redirectedTo?: string;
  samples?: readonly Sample<LoadDetail>[];
  lighthouse?: LighthouseSummary;
  violations?: Violation[];
  screenshot?: string;
  agents?: AgentEvidence;
}

type Budgets = Partial<Record<string, number>>;

export const isFailingAudit = (tag: AuditChip) => tag in FAILURES;

export const hasAuditChip = ({ chips }: AuditedTest, tag: AuditChip) =>
  chips.some((chip) => chip.tag === tag);

export function worstAuditedFirst(tests: readonly AuditedTest[]): AuditedTest[] {
  const rank = ({ chips: [worst] }: AuditedTest) => AUDIT_CHIPS.indexOf(worst?.tag ?? 'duplicate');
  return tests.toSorted((a, b) => rank(a) - rank(b));
}

export function judgeAuditedTest(
  { id, name, path, filePath, viewport: { label, width, height, throttling } }: TestSettings,
  evidence: AuditEvidence,
  { budgets, duplicateOf }: { budgets: Budgets; duplicateOf?: string },
): AuditedTest {
  const { samples = [], outcomes, lighthouse, violations, agents, redirectedTo } = evidence;
  const loads = samples.filter(({ round }) => round !== WARM_UP_ROUND).filter(isLoad);
  const metrics = metricsOf(loads, budgets);
  const errorOf = (stage: AuditOutcome['stage']) =>
    outcomes.find((each) => each.stage === stage)?.error?.code;
  const isBroken = Boolean(errorOf('load') ?? errorOf('perf'));
  const hasInteractions = typeof metrics.inp?.value === 'number';
  const applies: Record<AuditChip, unknown> = {
    broken: isBroken,
    'accessibility violation': violations?.length,
    'accessibility error': errorOf('accessibility') && errorOf('accessibility') !== 'BOT_WALL',
    'accessibility blocked': errorOf('accessibility') === 'BOT_WALL',
    'needs improvement': Object.values(metrics).some(needsImprovement),
    flaky: !isBroken && samples.some(({ failure, round }) => failure && round !== WARM_UP_ROUND),
    duplicate: duplicateOf,
    'has interactions': hasInteractions,
    'no interactions': loads.length > 0 && !hasInteractions,
    'no audit': outcomes.every(({ kind }) => kind === 'skipped'),
  };
  const typical = medianLoad(loads, 'lcp') ?? loads[0];
  return {
    ...{ id, name, path, filePath, viewport: { label, width, height, throttling } },
    chips: AUDIT_CHIPS.filter((tag) => applies[tag]).map((tag) => ({ tag })),
    duplicateOf,
    redirectedTo,
    loads: loads.length,
    metrics,
    diagnosis: diagnose(loads),
    timeline: typical && {
      fcp: typical.metrics.fcp ?? null,
      lcp: typical.metrics.lcp ?? null,
      requests: typical.detail.requests.slice(0, TIMELINE_REQUESTS),
    },
    lighthouse,
    accessibility: violations && {
      count: violations.length,
      screenshot: evidence.screenshot,
      rules: byRule(violations),
    },
    agentReadiness: agents ? judgeAgentReadiness(agents) : [],
    consoleErrors: [...new Set(loads.flatMap(({ detail }) => detail.consoleErrors))].slice(0, 20),
    outcomes,
  };
}

export function needsImprovement({ rating = 'good', budget }: AuditMetric): boolean {
  return rating !== 'good' || Boolean(budget?.isOver);
}

function metricsOf(loads: readonly Load[], budgets: Budgets): AuditedTest['metrics'] {
  const seen = new Set(loads.flatMap(({ metrics }) => Object.keys(metrics)));
  const names = new Set([...Object.keys(SITE_METRICS).filter((name) => seen.has(name)), ...seen]);
  const metricOf = (name: string): AuditMetric => {
    const { unit = SHOWN_TIME.unit, bands } = SITE_METRICS[name as MetricName] ?? {};
    const values = loads.flatMap(({ metrics }) => metrics[name] ?? []);
    if (values.length === 0) {
      const reason = name === 'lcp' && commonest(loads.map(({ detail }) => detail.noLcpReason));
      return { unit, value: null, range: null, reason: reason || undefined };
    }
    const value = rounded(median(values));
    const limit = budgets[name];
    return {
      unit,
      value,
      range: [Math.min(...values), Math.max(...values)],
      rating: bands && ratingOf(value, bands),
      budget: limit === undefined ? undefined : { limit, isOver: value > limit },
    };
  };
  return Object.fromEntries([...names].map((name) => [name, metricOf(name)]));
}

function byRule(violations: readonly Violation[]) {
  return [...groupBy(gravestFirst(violations), ({ rule }) => rule)].map(([rule, alike]) => {
    const [{ impact, help, helpUrl }] = alike;
    const elements = alike
      .slice(0, ELEMENTS_PER_RULE)
      .map(({ element, detail, html, box }) => ({ element, detail, html, box }));
    return { rule, impact, help, helpUrl, count: alike.length, elements };
  });
}

export function summarizeAudit(
  tests: readonly AuditedTest[],
  run: { interrupted: boolean; hasError: boolean; failOnViolation: boolean },
): AuditReport['summary'] {
  const failures = Object.entries(FAILURES).flatMap(([tag, [one, several]]) => {
    const count = tests.filter((test) => hasAuditChip(test, tag as AuditChip)).length;
    const isExcused = tag === 'accessibility violation' && !run.failOnViolation;
    return count > 0 && !isExcused ? `${count} ${count === 1 ? one : several}` : [];
  });
  const hasLoaded = ({ outcomes }: AuditedTest) => outcomes.some(({ kind }) => kind === 'ok');
  if (run.interrupted) return { status: 'interrupted', exitCode: EXIT.interrupted, failures };
  if (run.hasError || !tests.some(hasLoaded)) {
    return { status: 'not-measured', exitCode: EXIT.cannotMeasure, failures };
  }
  return failures.length > 0
    ? { status: 'failed', exitCode: EXIT.failed, failures }
    : { status: 'passed', exitCode: EXIT.ok, failures };
}
