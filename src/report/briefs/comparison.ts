import { existsSync } from 'node:fs';
import { hasChip, worstFirst } from '../../verdict/chips.ts';
import type { Report, TestResult } from '../../verdict/report-schema.ts';
import { labelOf } from '../../verdict/site-metrics.ts';
import { type CountedComparison, shareOfTry } from '../../verdict/tries.ts';
import { findingsOf, headline, largestChanges, testTitle } from '../findings.ts';
import { type Brief, effectLine, inTurns, linesOfMessage, reportsIn } from './brief.ts';

const FAILURES_NAMED = 2;

export function comparisonBrief(counted: CountedComparison, focus = 'lcp'): Brief {
  const { report, status, earlierFailure } = counted;
  const { meta, summary, tests } = report;
  const isOverruled = status !== summary.status;
  const own = `${isOverruled ? 'This run alone: ' : ''}${headline(report)}`;
  const sides = `(${meta.baseline} → ${meta.candidate})`;
  const repeat = repeatNote(counted);
  const failedIn = earlierFailure?.runDir;
  return {
    verdict: status,
    summary: (isOverruled ? [repeat, own, sides] : [own, sides, repeat]).join(' '),
    try: counted.number,
    effects: effectsOf(tests, focus),
    findings: [
      ...meta.errors.flatMap(({ code, message }) => linesOfMessage(`${code}: ${message}`)),
      ...meta.warnings.map(({ message, nextStep }) => `${message} ${nextStep}`),
      ...inTurns(worstFirst(tests), findingsOf),
    ],
    nextStep: isOverruled
      ? 'Change the code: no rerun clears that failure. If you think it was chance, show the user both reports.'
      : nextStepAfter(report),
    files: [
      ...reportsIn(meta.runDir),
      ...(isOverruled && failedIn && existsSync(failedIn) ? [failedIn] : []),
    ],
  };
}

function repeatNote({ number, earlierFailure, areSidesKnown }: CountedComparison): string {
  if (number === 1) return '';
  const count = `Try ${number} on the same two ${areSidesKnown ? 'trees' : 'sides'}, held to 1/${Math.round(1 / shareOfTry(number))} of the error budget.`;
  if (!earlierFailure) return count;
  const { failures } = earlierFailure;
  const more = failures.length - FAILURES_NAMED;
  const named = failures.slice(0, FAILURES_NAMED).join('; ') + (more > 0 ? `; ${more} more` : '');
  const unless = areSidesKnown ? '' : ' unless other code has been deployed there since';
  return `${count} Try ${earlierFailure.number} failed (${named}), and that stands${unless}.`;
}

/** What got worse, then better, then what is open; the metric in focus is always among them. */
function effectsOf(tests: readonly TestResult[], focus: string): string[] {
  const all = worstFirst(tests).flatMap((test) =>
    Object.entries(test.metrics).map(([name, metric]) => ({ test, name, metric })),
  );
  const ordered = [
    ...largestChanges(tests, 'worse'),
    ...largestChanges(tests, 'better'),
    ...all.filter(({ metric }) => metric.decides && metric.verdict === 'undecided'),
  ];
  const inFocus = all.filter(({ name, metric }) => name === focus && metric.delta !== null);
  const lines = [...ordered.slice(0, 3), ...inFocus, ...ordered.slice(3)].map(
    ({ test, name, metric }) => effectLine(testTitle(test), labelOf(name), metric),
  );
  return [...new Set(lines)];
}

function nextStepAfter({ summary, meta, tests }: Report): string {
  const [error] = meta.errors;
  const any = (tag: Parameters<typeof hasChip>[1]) => tests.some((test) => hasChip(test, tag));
  if (error) return error.nextStep;
  if (any('broken')) return 'Mend what is broken, then compare again.';
  if (summary.status === 'failed') {
    return 'Fix the cause, then compare again. If the user confirms that the change is intended: `cwv-harness accept --reason TEXT`.';
  }
  if (summary.status === 'undecided') {
    return 'Report what was ruled out. If one metric must be settled, compare once more with `metric` and without `quick`; that counts as a try.';
  }
  if (any('improvement')) {
    return 'Report the effect with its interval. If this was one of several ideas tried, confirm it with an experiment.';
  }
  return 'Nothing to fix. Claim no gain: any change in timing is too small to matter.';
}
