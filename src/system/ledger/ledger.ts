// A ledger is a JSON Lines file in harness/ that only grows.
import { dirname, join } from 'node:path';
import { z } from 'zod';
import { cannotMeasure } from '../errors.ts';
import { withLock } from '../locks.ts';
import {
  appendLines,
  type LedgerPlace,
  ledgerName,
  ledgerPath,
  readIfThere,
  receiptPaths,
} from './files.ts';
import {
  headsOf,
  LEDGER_VERSION,
  type LedgerRecord,
  parseLines,
  type RecordLine,
  recordsById,
  sealLine,
} from './lines.ts';

export type { LedgerRecord };

/** The same for every ledger, so that two branches that each add this file agree on it. */
const MERGE_RULE = '/*.jsonl merge=union text eol=lf';

export interface Ledger<Data> extends LedgerPlace {
  schema: z.ZodType<Data>;
}

/** Oldest first. Torn lines are passed over; an edited one is an error, as no count can be trusted. */
export async function readLedger<Data>(ledger: Ledger<Data>): Promise<LedgerRecord<Data>[]> {
  const lines = parseLines(await readIfThere(ledgerPath(ledger)));
  const edited = lines.find((line) => line.kind === 'edited');
  if (edited) {
    throw cannotMeasure(
      'LEDGER_EDITED',
      `${ledgerName(ledger)}, line ${edited.number}, was changed after it was written.`,
      'Undo the edit. "cwv-harness verify-integrity" lists all that is wrong.',
    );
  }
  return [...recordsById(lines).values()]
    .map((line) => typed(ledger, line))
    .sort((a, b) => Date.parse(a.at) - Date.parse(b.at));
}

/**
 * Appends what `decide` makes of the records so far, with no other writer in between.
 * It may return nothing, or throw to refuse. Resolves to the new records, once they are on disk.
 */
export async function updateLedger<Data>(
  ledger: Ledger<Data>,
  decide: (records: LedgerRecord<Data>[]) => Data[],
): Promise<LedgerRecord<Data>[]> {
  const path = ledgerPath(ledger);
  const [receipts] = await receiptPaths(ledger);
  return withLock(path, async () => {
    const records = await readLedger(ledger);
    let parents = headsOf(records);
    const texts = decide(records).map((data) => {
      const { id, text } = sealLine(data, parents);
      parents = [id];
      return text;
    });
    if (texts.length === 0) return [];
    // Reading them back first keeps out a record that would make the ledger unreadable for good.
    const added = [...recordsById(parseLines(texts.join('\n'))).values()].map(({ record }) => ({
      ...record,
      data: ledger.schema.parse(record.data),
    }));
    await addMergeRule(join(dirname(path), '.gitattributes'));
    await appendLines(path, texts);
    // Second, so that a line torn by a crash has no receipt and is not taken for a lost one.
    await appendLines(receipts, texts);
    return added;
  });
}

/** `make` sees the records so far, under the lock: a trial's bar depends on their count. */
export async function appendRecord<Data>(
  ledger: Ledger<Data>,
  make: (records: LedgerRecord<Data>[]) => Data,
): Promise<LedgerRecord<Data>> {
  const [added] = await updateLedger(ledger, (records) => [make(records)]);
  return added as LedgerRecord<Data>;
}

function typed<Data>(ledger: Ledger<Data>, { number, record }: RecordLine): LedgerRecord<Data> {
  const parsed = record.version === LEDGER_VERSION ? ledger.schema.safeParse(record.data) : null;
  if (parsed?.success) return { ...record, data: parsed.data };
  const cause = parsed ? z.prettifyError(parsed.error) : `It has version ${record.version}.`;
  throw cannotMeasure(
    'LEDGER_TOO_NEW',
    `${ledgerName(ledger)}, line ${number}, is a record that this version cannot read. ${cause}`,
    'Upgrade cwv-harness to the version that wrote it.',
  );
}

async function addMergeRule(path: string): Promise<void> {
  if (!(await readIfThere(path)).includes(MERGE_RULE)) await appendLines(path, [MERGE_RULE]);
}
