// `lab run`: measures every variant that has no verdict, then files the results.
import { createHash } from 'node:crypto';
import { appendFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { countOf } from '../../report/format.ts';
import { appendSample } from '../../sampling/sample-file.ts';
import { withCleanup } from '../../system/cleanup.ts';
import type { RunContext } from '../../system/context.ts';
import { usageError } from '../../system/errors.ts';
import { withLock, withMachineToItself } from '../../system/locks.ts';
import { stateDir } from '../../system/paths.ts';
import type { LabResult } from '../../verdict/variants/result.ts';
import { DEFAULT_TIMEOUT_MS, LONGEST_TIMEOUT_MS, MOST_JOBS, requireWithin } from '../limits.ts';
import { type RunLimits, timeEmptyShell } from '../run-command.ts';
import { type Case, linesOf } from './cases.ts';
import { findLab, type LabLocation, trace, utcNow } from './folder.ts';
import { describeTerms } from './hypothesis.ts';
import { fileResults } from './lab-report.ts';
import { maskerOfLab } from './masking.ts';
import { newTrial, resumableTrial, withBlocked } from './next-trial.ts';
import { type Lab, openLab } from './open-lab.ts';
import { requireReady } from './readiness.ts';
import {
  closeTornLine,
  loadReadings,
  samplesPath,
  type TrialRecord,
  writeRecord,
} from './record.ts';
import { runTrial } from './trial.ts';
import { metricsOf, timedMetric } from './trial-plan.ts';
import { variantRunner } from './variant-runner.ts';

/** Each of these overrides the same setting in hypothesis.md. */
export interface RunLabOptions extends LabLocation, Partial<RunLimits> {
  jobs?: number;
  maxRuns?: number;
  /** Variants to measure afresh though they have a verdict. Each counts as another try. */
  again?: string[];
}

interface Session {
  lab: Lab;
  workDir: string;
  jobs: number;
  limits: RunLimits;
  maxRuns: number;
  runsTaken: number;
}

const DEFAULT_MAX_RUNS = 1000;
const DEFAULT_MAX_OUTPUT_MB = 10;
const CASES = 'cases.jsonl';

export async function runLab(options: RunLabOptions, context: RunContext): Promise<LabResult> {
  requireWithin('--jobs', options.jobs, 1, MOST_JOBS);
  requireWithin('--timeout, in ms,', options.timeoutMs, 1, LONGEST_TIMEOUT_MS);
  const path = findLab(options, context.cwd);
  const key = createHash('sha256').update(path).digest('hex').slice(0, 16);
  const message = 'This lab is already running. Waiting for it to end.';
  const onWait = () => context.onProgress({ kind: 'note', message });

  const work = () =>
    withCleanup(async (defer) => {
      const clear = () => rmSync(stateDir('lab', key), { recursive: true, force: true });
      clear();
      defer(clear);
      const session = await startSession(path, stateDir('lab', key), options);
      const measure = () =>
        measurePending(session, withBlocked(session.lab, options.again), context);
      await (timedMetric(session.lab.rules) ? withMachineToItself(context, measure) : measure());
      return fileResults(session.lab, context);
    });
  return withLock(join(stateDir('lab'), key), work, { signal: context.signal, onWait });
}

async function startSession(path: string, workDir: string, options: RunLabOptions) {
  // Runs read this copy of the cases, which no edit in mid-trial can reach.
  const keep = (each: Case) => appendFileSync(join(workDir, CASES), `${JSON.stringify(each)}\n`);
  const lab = await openLab(path, keep);
  const { settings } = lab.hypothesis;
  const jobs = options.jobs ?? settings.jobs ?? 1;
  await requireReady(lab, jobs, options.again ?? []);
  const limits = {
    timeoutMs: options.timeoutMs ?? settings.timeout ?? DEFAULT_TIMEOUT_MS,
    maxOutputBytes: options.maxOutputBytes ?? (settings.maxOutput ?? DEFAULT_MAX_OUTPUT_MB) * 1e6,
  };
  const maxRuns = options.maxRuns ?? settings.maxRuns ?? DEFAULT_MAX_RUNS;
  return { lab, workDir, jobs, limits, maxRuns, runsTaken: 0 };
}

async function measurePending(session: Session, again: Set<string>, context: RunContext) {
  for (;;) {
    const trial = resumableTrial(session.lab) ?? newTrial(session.lab, again);
    if (!trial) return;
    await conduct(session, trial, context);
    for (const name of Object.keys(trial.judged)) again.delete(name);
  }
}

async function conduct(session: Session, plan: TrialRecord, context: RunContext): Promise<void> {
  const { lab, workDir, jobs, limits } = session;
  const { path, record, rules } = lab;
  const variants = Object.keys(plan.fingerprints);
  const readings = await loadReadings(path, plan, rules);
  const mostRuns = variants.length * (plan.rounds + (timedMetric(rules) ? 1 : 0));
  requireAffordable(session, mostRuns - readings.runs);

  const isResumed = record.trials.includes(plan);
  const evidence = lab.cases
    ? countOf(lab.cases.cases, 'case')
    : `${plan.stopsEarly ? 'at most ' : ''}${countOf(plan.rounds, 'round')}`;
  const message = isResumed
    ? `Trial ${plan.number} resumed after ${countOf(readings.runs, 'run')}.`
    : `Trial ${plan.number} started: ${variants.join(', ')} on ${evidence}.`;
  freeze(lab);
  if (isResumed) closeTornLine(path, plan);
  else record.trials.push(plan);
  await writeRecord(path, record);
  trace(path, message);
  context.onProgress({ kind: 'note', message });

  const checks = { required: metricsOf(rules), limits, mask: await maskerOfLab(path) };
  const workshop = { lab: path, workDir, trial: plan.number, variants, ...checks };
  const shellOverheadMs = timedMetric(rules) ? await timeEmptyShell(context) : 0;
  const runVariant = variantRunner({ ...workshop, ...context, shellOverheadMs });
  try {
    plan.results = await runTrial({
      plan,
      rules,
      readings,
      jobs,
      cases: lab.cases ? () => keptCases(workDir) : undefined,
      async measure(run) {
        const measurement = await runVariant(run);
        if (!measurement.failure && record.frozen?.isFirm === false) {
          record.frozen.isFirm = true;
          await writeRecord(path, record);
        }
        return measurement;
      },
      onSample(sample) {
        appendSample(samplesPath(path, plan), sample);
        session.runsTaken++;
        const status = `Run ${readings.runs} of at most ${mostRuns}`;
        context.onProgress({ kind: 'status', message: status });
      },
    });
  } catch (error) {
    trace(path, `Trial ${plan.number} interrupted after ${countOf(readings.runs, 'run')}.`);
    throw error;
  }
  await writeRecord(path, record);
  const verdicts = Object.entries(plan.results).map(([name, { verdict }]) => `${name} ${verdict}`);
  const runs = countOf(readings.runs, 'run');
  trace(path, `Trial ${plan.number} ended after ${runs}: ${verdicts.join(', ')}.`);
}

async function* keptCases(workDir: string): AsyncGenerator<Case> {
  for await (const line of linesOf(join(workDir, CASES))) yield JSON.parse(line);
}

function freeze({ path, record, terms }: Lab): void {
  if (record.frozen && describeTerms(record.frozen.terms) === describeTerms(terms)) return;
  const why = record.frozen ? ' anew, since no run had worked' : '';
  trace(path, `Criteria frozen${why}: ${describeTerms(terms)}.`);
  record.frozen = { at: utcNow(), terms, isFirm: false };
  // Those trials measured nothing, so they judge nothing and raise no bar.
  for (const trial of record.trials) {
    Object.assign(trial, { judged: {}, results: {}, tries: 0 });
  }
}

function requireAffordable({ maxRuns, runsTaken }: Session, runs: number): void {
  if (runsTaken + runs <= maxRuns) return;
  throw usageError(
    'TOO_MANY_RUNS',
    `The next trial could take ${runs} runs, and the cap leaves ${maxRuns - runsTaken}.`,
    `Each run may cost money. If that is fine, add --max-runs ${runs}; or use fewer cases or rounds.`,
  );
}
