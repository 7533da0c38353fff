import { loadProject } from '../config/load.ts';
import type { UserConfig } from '../config/schema.ts';
import type { SnapshotSummary } from '../report/real-users/record-text.ts';
import type { RunContext } from '../system/context.ts';
import { ledgerPath } from '../system/ledger/files.ts';
import { type LedgerRecord, readLedger, updateLedger } from '../system/ledger/ledger.ts';
import { EXIT } from '../verdict/exit-codes.ts';
import { fieldLedger, type Snapshot, snapshotsIn, toSeries, withoutRepeats } from './record.ts';
import { askSources, requireSource } from './sources.ts';

export interface SnapshotOptions {
  config?: string | UserConfig;
  dryRun?: boolean;
}

/** Asks every source, and appends the windows that the ledger lacks. One failing stops no other. */
export async function takeFieldSnapshot(
  { config, dryRun = false }: SnapshotOptions,
  context: RunContext,
): Promise<SnapshotSummary & { schemaVersion: 1; exitCode: number }> {
  const project = await loadProject(context.cwd, config);
  requireSource(project);
  const answers = await askSources(project, context);
  const snapshots = answers.map((answer) => answer.snapshot);
  const unseen = (records: LedgerRecord<Snapshot>[]) =>
    withoutRepeats([...snapshotsIn(records), ...snapshots])
      .slice(records.length)
      .filter(({ windows }) => windows.length > 0);

  const ledger = fieldLedger(project.root);
  const writes = !dryRun && snapshots.some(({ windows }) => windows.length > 0);
  const added = writes
    ? snapshotsIn(await updateLedger(ledger, unseen))
    : unseen(await readLedger(ledger));
  const problems = answers.flatMap((answer) => answer.problem ?? []);
  const failureCode = problems.some((each) => each.isUsage) ? EXIT.usage : EXIT.cannotMeasure;
  return {
    schemaVersion: 1,
    exitCode: problems.length > 0 ? failureCode : EXIT.ok,
    ledger: ledgerPath(ledger),
    dryRun,
    sources: answers.map(({ snapshot: { source, windows }, notes, problem }) => ({
      source,
      windows: withoutRepeats([{ source, windows }])[0]?.windows.length ?? 0,
      added: added.find((each) => each.source === source)?.windows.length ?? 0,
      notes,
      problem,
    })),
    series: toSeries(snapshots),
  };
}
