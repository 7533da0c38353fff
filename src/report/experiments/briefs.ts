import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Grade, SelftestResult, TrialResult } from '../../verdict/gates/grade-schema.ts';
import type { Integrity, Leaderboard } from '../../verdict/gates/leaderboard.ts';
import type { Brief } from '../briefs/brief.ts';
import { countOf, formatValue } from '../format.ts';
import { effectOf, failedGates, gatesSentence } from './grade-text.ts';

const NEXT_STEPS: Record<Grade['outcome'], string> = {
  PROMOTE:
    'Report the effect, interval and trial number, and commit harness/ with the change. Before it ships, ask the user whether to spend a verdict.',
  ITERATE:
    'Change the code to answer the failed gates. Running the same change again raises the bar for every trial.',
  PASS: 'Report the effect, interval and trial number, and commit harness/.',
  FAIL: 'Report that the gain was not confirmed, and commit harness/. Never tune to held-out pages.',
};

export function trialBrief(trial: TrialResult): Brief {
  const { outcome, experiment, kind, number, bar, gates, dir, file } = trial;
  const byGate = gates
    .filter(({ status }) => status === 'fail')
    .map(({ name, evidence }) => evidence.map((line) => `${name}: ${line}`));
  return {
    verdict: outcome.toLowerCase(),
    summary: `${experiment} (${kind}, trial ${number}, bar ${formatValue(bar, '')}). ${gatesSentence(trial)}`,
    effects: [effectOf(trial)],
    findings: [...byGate.flatMap((lines) => lines.slice(0, 1)), ...byGate.flat()],
    nextStep: NEXT_STEPS[outcome],
    files: [join(dir, file), join(dir, 'report.html')].filter((path) => existsSync(path)),
  };
}

export function selftestBrief(result: SelftestResult): Brief {
  return {
    verdict: result.ok ? 'passed' : 'failed',
    summary: result.ok ? 'A build has no edge over itself.' : 'A build differs from itself.',
    effects: [effectOf(result)],
    findings: result.faults,
    nextStep: result.ok
      ? 'Register an experiment.'
      : 'Trust no trial until this passes. Quieten the machine, or steady the page.',
    files: [join(result.dir, 'report.html')],
  };
}

export function integrityBrief({ ok, trials, recomputed, findings }: Integrity): Brief {
  const worstFirst = findings.toSorted((a, b) => a.severity.localeCompare(b.severity));
  return {
    verdict: ok ? 'passed' : 'failed',
    summary: `The record is ${ok ? 'intact' : 'not as it was written'}: ${countOf(trials, 'trial')}, ${recomputed} graded again.`,
    findings: worstFirst.map(({ code, message, nextStep }) => `${code}: ${message} ${nextStep}`),
    nextStep: ok ? 'Commit harness/.' : 'Show this to the user. Never edit a ledger to mend it.',
  };
}

export function leaderboardBrief({ trials, bar, html }: Leaderboard & { html?: string }): Brief {
  const isStanding = ({ outcome, clearsBar }: Leaderboard['trials'][number]) =>
    ['PROMOTE', 'PASS'].includes(outcome) && clearsBar !== false;
  const standing = trials.filter(isStanding);
  const rows = [...trials.filter((trial) => !isStanding(trial)), ...standing].reverse();
  return {
    verdict: 'done',
    summary:
      trials.length > 0
        ? `${countOf(trials.length, 'trial')}; ${standing.length} won and still clear today's bar of ${formatValue(bar, '')}. Those come first, then the newest.`
        : 'There are no trials yet.',
    findings: rows.map((trial) => {
      const notes = [
        ...failedGates(trial),
        ...(trial.clearsBar === false ? ['below the bar'] : []),
      ];
      return `#${trial.number} ${trial.experiment} ${trial.kind} ${trial.outcome}: ${[effectOf(trial), ...notes].join(', ')}`;
    }),
    nextStep:
      trials.length > 0
        ? 'Cite only trials that clear the bar. `cwv-harness leaderboard --json` has every row.'
        : 'Register one with experiment_new.',
    files: html ? [html] : [],
  };
}
