// A comparison as JUnit XML. It has a failure or an error exactly when the exit code is not 0.
import picocolors from 'picocolors';
import { hasChip, isFailing } from '../verdict/chips.ts';
import { EXIT } from '../verdict/exit-codes.ts';
import type { Report, TestResult } from '../verdict/report-schema.ts';
import { labelOf } from '../verdict/site-metrics.ts';
import { findingsOf, headline, tabledMetrics, testTitle } from './findings.ts';
import { html as xml } from './html/markup.ts';
import { metricTable } from './metric-table.ts';
import { inert, inertLine } from './terminal-text.ts';

interface Case {
  /** CI systems know a case by its group and its name together. */
  group: string;
  name: string;
  file?: string;
  fault?: { element: 'failure' | 'error'; type: string; message: string };
  details: string;
}

export function renderJunit(report: Report): string {
  const cases = [...report.tests.map((test) => caseOf(test, report)), ...casesOfRun(report)];
  const count = (element: string) => cases.filter(({ fault }) => fault?.element === element).length;
  const totals = xml`name="cwv-harness" tests="${cases.length}" failures="${count('failure')}" errors="${count('error')}"`;
  const { source } = xml`<?xml version="1.0" encoding="UTF-8"?>
<testsuites ${totals}>
  <testsuite ${totals} skipped="0" timestamp="${report.meta.startedAt.slice(0, 19)}">
${cases.map(elementOf)}  </testsuite>
</testsuites>`;
  // XML has no way to write these, not even as references.
  return source.replace(/[\p{Cs}\ufffe\uffff]/gu, '\ufffd');
}

function caseOf(test: TestResult, { summary }: Report): Case {
  const faults = test.chips.map(({ tag }) => tag).filter(isFailing) as string[];
  if (summary.exitCode === EXIT.undecided && hasChip(test, 'inconclusive')) {
    faults.push('inconclusive');
  }
  const metrics = tabledMetrics(test);
  const table = metricTable(
    metrics.map(([name, metric]) => [labelOf(name), metric]),
    picocolors.createColors(false),
  );
  const [type] = faults;
  return {
    group: `cwv-harness.${test.id}`,
    name: testTitle(test),
    file: test.filePath,
    fault: type ? { element: 'failure', type, message: faults.join(', ') } : undefined,
    details: [
      test.chips.map(({ tag }) => `[${tag}]`).join(' '),
      ...(metrics.length > 0 ? table : []),
      ...findingsOf(test).map(inertLine),
    ].join('\n'),
  };
}

/** What went wrong with no one test to blame. Without these, such a run would look green. */
function casesOfRun(report: Report): Case[] {
  const stopped = { code: 'INTERRUPTED', message: headline(report), nextStep: 'Run it again.' };
  const problems = [
    ...report.meta.errors,
    ...(report.summary.status === 'interrupted' ? [stopped] : []),
  ];
  return problems.map(({ code, message, nextStep }, index) => ({
    group: `cwv-harness.run-${index + 1}`,
    name: code,
    fault: { element: 'error', type: code, message: message.split('\n')[0] ?? '' },
    details: `${message}\n${nextStep}`,
  }));
}

function elementOf({ group, name, file, fault, details }: Case) {
  const body = fault
    ? xml`<${fault.element} type="${fault.type}" message="${inertLine(fault.message)}">${inert(details)}</${fault.element}>`
    : xml`<system-out>${inert(details)}</system-out>`;
  return xml`    <testcase classname="${group}" name="${inertLine(name)}"${file && xml` file="${inertLine(file)}"`}>
      ${body}
    </testcase>
`;
}
