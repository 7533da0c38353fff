// Every counted trial, as `leaderboard` shows it.
import type { Effect, Gate, Grade, Objective } from './grade-schema.ts';

export interface LeaderboardRow {
  /** Its place in the ledger, from 1. */
  number: number;
  /** The id of its ledger record. */
  id: string;
  at: string;
  /** Such as `0003-inline-css`. */
  experiment: string;
  hypothesis: string;
  kind: 'run' | 'regrade' | 'verdict';
  objective: Objective;
  /** Its folder, from the project's root. A verdict from field data has no report.html in it. */
  folder: string;
  /** The bar when it was ledgered. */
  bar: number;
  /** `ABANDONED`: sampling never ended, or has yet to. `UNGRADED`: `regrade` recovers it. */
  outcome: Grade['outcome'] | 'ABANDONED' | 'UNGRADED';
  effect: Effect | null;
  gates: Pick<Gate, 'name' | 'group' | 'status'>[];
  /** Whether its p-value is within today's bar. Null when it has none. */
  clearsBar: boolean | null;
}

export interface Leaderboard {
  schemaVersion: 1;
  /** The significance level. */
  alpha: number;
  /** Today's bar: `alpha` divided by the number of trials. */
  bar: number;
  /** Oldest first. */
  trials: LeaderboardRow[];
}

/** What `verify-integrity` finds. */
export interface Integrity {
  schemaVersion: 1;
  ok: boolean;
  trials: number;
  /** Trials that were graded again from their raw samples. */
  recomputed: number;
  restored: number;
  findings: { severity: 'fail' | 'note'; code: string; message: string; nextStep: string }[];
}
