import { sum } from '../../stats/summary.ts';
import { worstAuditedFirst } from '../../verdict/single-site/judge.ts';
import type { Profile } from '../../verdict/single-site/profile-schema.ts';
import type { AuditedTest, AuditReport } from '../../verdict/single-site/schema.ts';
import { labelOf } from '../../verdict/site-metrics.ts';
import { type Brief, inTurns, linesOfMessage, reportsIn } from '../briefs/brief.ts';
import { diagnosisLines } from '../diagnosis-text.ts';
import { testTitle } from '../findings.ts';
import { countOf, formatValue, ms, size } from '../format.ts';
import { opportunityLines } from './terminal.ts';
import { auditHeadline, auditNotes, budgetNote } from './wording.ts';

const MOST_NAMED = 3;
const CONFIRM = 'Then check the change with compare: these numbers cannot show a gain.';

export function profileBrief(profile: Profile): Brief {
  const { viewport, diagnosis, lighthouse, longTasks, scripts, transfer, savedTo } = profile;
  const { lcp, fcp, tbt, cls } = lighthouse.metrics;
  const bytes = size(sum(transfer.map((each) => each.bytes)));
  return {
    verdict: 'done',
    summary: `On ${viewport}, as compare loads it: LCP ${ms(diagnosis?.lcp?.ms ?? null)}. ${bytes} transferred.`,
    effects: [
      `Lighthouse, with its own throttling: score ${lighthouse.score ?? 'none'}, LCP ${ms(lcp)}, FCP ${ms(fcp)}, TBT ${ms(tbt)}, CLS ${formatValue(cls, '')}, ${countOf(longTasks.length, 'long task')}`,
    ],
    findings: [
      // After a redirect, the page chose this address.
      `Page: ${profile.page}`,
      ...diagnosisLines(diagnosis),
      ...scripts.slice(0, MOST_NAMED).map(scriptLine),
      ...opportunityLines(lighthouse),
    ],
    nextStep: `Work on the longest phase or script. ${CONFIRM}`,
    files: savedTo ? [savedTo] : [],
  };
}

function scriptLine({ name, cpuMs, bytes, unusedBytes }: Profile['scripts'][number]): string {
  const facts = [
    cpuMs && `CPU ${ms(cpuMs)}`,
    bytes && `${size(bytes)} transferred`,
    unusedBytes && `${size(unusedBytes)} unused`,
  ];
  return `${name}: ${facts.filter(Boolean).join(', ')}`;
}

export function auditBrief(report: AuditReport): Brief {
  const { meta, summary } = report;
  const tests = worstAuditedFirst(report.tests);
  const advice = {
    passed: `Call profile on the slowest page, and change one thing. ${CONFIRM}`,
    failed: 'Fix what failed, then audit again.',
  }[summary.status as string];
  return {
    verdict: summary.status,
    summary: `${auditHeadline(report)} (${meta.site})`,
    effects: tests.filter(({ loads }) => loads > 0).map(vitalsOf),
    findings: [
      ...meta.errors.flatMap(({ code, message }) => linesOfMessage(`${code}: ${message}`)),
      ...inTurns(tests, (test) => findingsOf(test, report)),
    ],
    nextStep: meta.errors[0]?.nextStep ?? advice ?? 'Call doctor.',
    files: reportsIn(meta.runDir),
  };
}

function vitalsOf(test: AuditedTest): string {
  const vitals = Object.entries(test.metrics)
    .filter(([, { rating, budget }]) => rating || budget)
    .map(([name, metric]) => {
      const rating = metric.rating === 'good' ? '' : metric.rating;
      const notes = [rating, metric.budget?.isOver && budgetNote(metric)]
        .filter(Boolean)
        .join('; ');
      return `${labelOf(name)} ${formatValue(metric.value, metric.unit)}${notes && ` (${notes})`}`;
    });
  return `${testTitle(test)}: ${vitals.join(', ')}`;
}

function findingsOf(test: AuditedTest, report: AuditReport): string[] {
  const { accessibility, diagnosis, lighthouse, agentReadiness } = test;
  return [
    ...auditNotes(test, report),
    ...(accessibility?.rules ?? []).map(
      ({ rule, count, elements }) =>
        `${countOf(count, 'violation')} of ${rule}, first on ${elements[0]?.element}`,
    ),
    ...diagnosisLines(diagnosis),
    ...(lighthouse ? opportunityLines(lighthouse).slice(0, MOST_NAMED) : []),
    ...agentReadiness.filter(({ status }) => status === 'warn').map(({ text }) => text),
  ];
}
