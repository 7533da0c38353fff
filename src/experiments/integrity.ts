// `verify-integrity`: is the record as it was written?
import { existsSync } from 'node:fs';
import { loadProject, type Project } from '../config/load.ts';
import type { RunContext } from '../system/context.ts';
import { HarnessError, toProblem } from '../system/errors.ts';
import { checkLedger, type LedgerFinding, restoreLedger } from '../system/ledger/check.ts';
import { ledgerPath } from '../system/ledger/files.ts';
import { readLedger } from '../system/ledger/ledger.ts';
import type { Integrity } from '../verdict/gates/leaderboard.ts';
import { pagesLedger, splitOf } from './held-out.ts';
import { weakenedGates } from './record/rules.ts';
import { checkRegistrations, checkTrialFiles, recomputeGrades } from './record/trial-checks.ts';
import { trialLedger, trialsIn } from './record/trial-ledger.ts';
import type { ProjectOptions } from './scaffold.ts';

const LEDGERS = ['trials', 'pages', 'field'];

export interface IntegrityOptions extends ProjectOptions {
  /** Grade every trial again from its raw samples. */
  deep?: boolean;
  /** First put back the ledger records of which git or a receipt has a copy. */
  restore?: boolean;
}

export async function verifyIntegrity(
  options: IntegrityOptions,
  context: RunContext,
): Promise<Integrity> {
  const project = await loadProject(context.cwd, options.config);
  const places = LEDGERS.map((name) => ({ root: project.root, name }));
  let restored = 0;
  for (const place of options.restore ? places : []) restored += await restoreLedger(place);

  const counts = { trials: 0, recomputed: 0 };
  const [histories, ...contents] = await Promise.all([
    Promise.all(places.map(checkLedger)),
    ...[checkSplit(project), checkTrials(project, options, counts, context)].map(unlessUnreadable),
  ]);
  const findings = [...histories.flat(), ...contents.flat()];
  if (!places.some((place) => existsSync(ledgerPath(place)))) {
    const message = `${project.root} has no ledger in harness/.`;
    findings.push({
      severity: 'note',
      code: 'NO_LEDGER',
      message,
      nextStep: 'Run `cwv-harness init`.',
    });
  }
  const ok = findings.every(({ severity }) => severity !== 'fail');
  return { schemaVersion: 1, ok, ...counts, restored, findings };
}

/** `checkLedger` has named each edited line already. */
function unlessUnreadable(check: Promise<LedgerFinding[]>): Promise<LedgerFinding[]> {
  return check.catch((error) => {
    if (!(error instanceof HarnessError)) throw error;
    return error.code === 'LEDGER_EDITED' ? [] : [{ severity: 'fail', ...toProblem(error) }];
  });
}

async function checkSplit(project: Project): Promise<LedgerFinding[]> {
  return splitOf(await readLedger(pagesLedger(project))).moved.map((page) => ({
    severity: 'fail',
    code: 'PAGE_MOVED',
    message: `harness/pages.jsonl has ${page} both as measured and as held out.`,
    nextStep: 'A page stays on the side it was first given. Do not rely on a verdict that used it.',
  }));
}

async function checkTrials(
  project: Project,
  { deep }: IntegrityOptions,
  counts: Pick<Integrity, 'trials' | 'recomputed'>,
  context: RunContext,
): Promise<LedgerFinding[]> {
  const records = await readLedger(trialLedger(project));
  const trials = trialsIn(records);
  const checkingFiles = checkTrialFiles(project, trials);
  const faults = [
    weakenedGates(project, records) ?? [],
    checkRegistrations(project, trials),
    await checkingFiles,
  ].flat();
  const recomputed = await recomputeGrades(project, deep ? trials : [], context);
  Object.assign(counts, { trials: trials.length, recomputed: recomputed.count });

  const amendments = records.flatMap(({ at, data }) =>
    data.type === 'rules' && data.reason
      ? `The gates were weakened on ${at.slice(0, 10)}: ${data.reason}`
      : [],
  );
  return [
    ...[...faults, ...recomputed.faults].map((fault) => ({ severity: 'fail' as const, ...fault })),
    ...amendments.map((message) => ({
      severity: 'note' as const,
      code: 'GATES_AMENDED',
      message,
      nextStep: 'Check that the owner of the site agreed.',
    })),
  ];
}
