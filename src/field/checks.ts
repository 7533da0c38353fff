// The rows that `doctor` shows about field data. Nothing here writes.

import type { Project } from '../config/load.ts';
import { countOf } from '../report/format.ts';
import { SOURCE_NAMES } from '../report/real-users/record-text.ts';
import type { RunContext } from '../system/context.ts';
import { type Problem, toProblem } from '../system/errors.ts';
import { dayOf, daysBetween, type FieldSeries } from '../verdict/real-users/series.ts';
import type { Finding } from '../verdict/setup.ts';
import { readFieldRecord } from './record.ts';
import { scheduleOf } from './schedule/schedule.ts';
import { askSources, hasSource, NO_SOURCE, type SourceAnswer } from './sources.ts';

/** CrUX is two days behind, and a laptop may be shut for a long weekend. */
const STALE_AFTER_DAYS = 7;

export async function fieldChecks(project: Project, context: RunContext): Promise<Finding[]> {
  if (!hasSource(project)) return [fromProblem('field data', 'skipped', NO_SOURCE)];
  const answers = await askSources(project, context);
  const sources = answers.map((answer) => answer.snapshot.source);
  const growth = await readFieldRecord(project.root).then(
    (series) => sources.map((source) => growthCheck(source, series)),
    (error) => [fromProblem('field ledger', 'failed', toProblem(error))],
  );
  return [...answers.map(sourceCheck), await scheduleCheck(project, context), ...growth];
}

function fromProblem(name: string, status: Finding['status'], problem: Problem): Finding {
  return { name, status, message: problem.message, nextStep: problem.nextStep };
}

function sourceCheck({ snapshot: { source, windows }, notes, problem }: SourceAnswer): Finding {
  const name = `field source: ${SOURCE_NAMES[source]}`;
  if (problem) return fromProblem(name, 'failed', problem);
  if (windows.length > 0) {
    return { name, status: 'ok', message: `It answers with ${countOf(windows.length, 'window')}.` };
  }
  const nextStep =
    source === 'crux'
      ? 'Check field.crux.origin: "www." matters. A site with few visitors needs field.rumCommand.'
      : 'Check that field.rumCommand prints rows for the window.';
  return { name, status: 'warning', message: notes[0] ?? 'It answers with no data.', nextStep };
}

async function scheduleCheck(project: Project, { signal }: RunContext): Promise<Finding> {
  const name = 'field schedule';
  const status = await scheduleOf(project, signal);
  if (!status.installed) {
    const nextStep = 'Run "cwv-harness schedule install", unless CI takes the snapshots.';
    return {
      name,
      status: 'warning',
      message: 'No snapshot is scheduled on this machine.',
      nextStep,
    };
  }
  const [problem] = status.problems;
  if (problem) return fromProblem(name, 'failed', problem);
  return { name, status: 'ok', message: `Daily at ${status.at}, through ${status.scheduler}.` };
}

function growthCheck(source: FieldSeries['source'], series: FieldSeries[]): Finding {
  const name = `field ledger: ${SOURCE_NAMES[source]}`;
  const newest = series
    .filter((each) => each.source === source)
    .flatMap((each) => each.points.slice(-1))
    .sort((a, b) => daysBetween(a.lastDate, b.lastDate))[0];
  if (!newest) {
    return {
      name,
      status: 'warning',
      message: 'Empty.',
      nextStep: 'Run "cwv-harness field snapshot".',
    };
  }
  const age = daysBetween(newest.lastDate, dayOf(Date.now()));
  const message = `Its newest window ended ${countOf(age, 'day')} ago.`;
  if (age <= STALE_AFTER_DAYS) return { name, status: 'ok', message };
  const nextStep = 'It has stopped growing. See "cwv-harness schedule status".';
  return { name, status: 'failed', message, nextStep };
}
