// Records the differences that a run found as intended.
import { join, resolve } from 'node:path';
import { loadProject } from '../config/load.ts';
import { filterScenarios } from '../scenarios/filter.ts';
import { type RunContext, runContext } from '../system/context.ts';
import { usageError } from '../system/errors.ts';
import { type Acceptance, acceptanceSchema } from '../verdict/checks/acceptance.ts';
import { timingClaims } from '../verdict/checks/accepted-timing.ts';
import { judgeChecks } from '../verdict/checks.ts';
import { type ChipTag, isFailing } from '../verdict/chips.ts';
import type { TestResult } from '../verdict/report-schema.ts';
import { ACCEPTED_FILE, readAccepted, writeAccepted } from './checks/accepted-file.ts';
import { readChecks } from './checks.ts';
import { findRun, judgeStoredRun } from './runs/stored-run.ts';

const LONGEST_REASON = 1000;
const ACCEPTABLE: ChipTag[] = ['visual change', 'accessibility regression', 'regression'];

export interface AcceptOptions {
  reason: string;
  filter?: string;
  /** The output folder, or the folder of one run. */
  out?: string;
  config?: string;
}

export interface AcceptResult {
  schemaVersion: 1;
  file: string;
  added: Acceptance[];
  /** Entries for differences that the run no longer found. */
  removed: Acceptance[];
  /** Failures that are faults, which nobody can intend. */
  refused: { test: string; chip: ChipTag }[];
}

export async function accept(
  options: AcceptOptions,
  given: Partial<RunContext> = {},
): Promise<AcceptResult> {
  const { cwd } = runContext(given);
  const reason = options.reason?.trim();
  if (!reason || reason.length > LONGEST_REASON) {
    const message = `A reason of 1 to ${LONGEST_REASON} characters is needed.`;
    throw usageError(
      'BAD_OPTION',
      message,
      'Say why the change is intended: --reason "New header".',
    );
  }
  const { root } = await loadProject(cwd, options.config);
  const dir = await findRun(
    options.out ? resolve(cwd, options.out) : join(root, 'compare-results'),
  );
  const { tests, meta } = await judgeStoredRun(dir);
  const chosen = options.filter ? await filtered(tests, options.filter, { cwd, root }) : tests;
  const existing = await readAccepted(root);

  const acceptedAt = new Date().toISOString();
  const wanted: Acceptance[] = [];
  const compared = new Set<string>();
  for (const test of chosen) {
    const record = await readChecks(dir, test.id);
    const categories = test.outcomes.filter(({ kind }) => kind === 'ok').map(({ stage }) => stage);
    for (const category of categories) compared.add(`${test.id} ${category}`);
    const claims = [...judgeChecks({ categories }, record).claims, ...timingClaims(test, record)];
    for (const { difference, coveredBy } of claims) {
      wanted.push(coveredBy ?? { test: test.id, ...difference, reason, acceptedAt });
    }
  }
  // An entry that is wanted again stays as it is, so accepting twice changes nothing.
  const stale = new Set(
    existing.filter(({ test, category }) => compared.has(`${test} ${category}`)),
  );
  const added = wanted.filter((each) => {
    // One that is older than the run and did not cover its difference has lapsed.
    const isLive = (old: Acceptance) =>
      old.acceptedAt === each.acceptedAt || old.acceptedAt > meta.startedAt;
    const twin = [...stale].find(
      (old) => old.test === each.test && isLive(old) && namesTheSame(old, each),
    );
    return !(twin && stale.delete(twin));
  });
  const kept = existing.filter((each) => !stale.has(each));
  if (added.length + stale.size > 0) {
    await writeAccepted(
      root,
      [...kept, ...added].sort((a, b) => a.test.localeCompare(b.test, 'en')),
    );
  }
  const refused = chosen.flatMap(({ id, chips }) =>
    chips
      .filter(({ tag }) => isFailing(tag) && !ACCEPTABLE.includes(tag))
      .map(({ tag }) => ({ test: id, chip: tag })),
  );
  return { schemaVersion: 1, file: join(root, ACCEPTED_FILE), added, removed: [...stale], refused };
}

function namesTheSame(a: Acceptance, b: Acceptance): boolean {
  // Parsing puts the keys in one order.
  const keyOf = (each: Acceptance) =>
    JSON.stringify(acceptanceSchema.parse({ ...each, reason: '', acceptedAt: '' }));
  return keyOf(a) === keyOf(b);
}

async function filtered(tests: TestResult[], filter: string, where: { cwd: string; root: string }) {
  const named = tests.map((test) => ({
    ...test,
    journey: { path: test.path, filePath: test.filePath },
  }));
  const byId = named.filter(({ id }) => id === filter);
  return byId.length > 0 ? byId : filterScenarios(named, filter, where);
}
