// The format of a ledger. Each line starts with the hash of the rest of it, and names the records
// that were last when it was written. There can be several, so merged branches form one graph.
import { createHash } from 'node:crypto';

export const LEDGER_VERSION = 1;
const ID_FIELD = /^\{"id":"([\da-f]{32})",/;

export interface LedgerRecord<Data = unknown> {
  id: string;
  version: number;
  /** When it was written, as an ISO time. */
  at: string;
  parents: string[];
  data: Data;
}

export type LedgerLine = { number: number; text: string } & (
  | { kind: 'record'; record: LedgerRecord }
  /** JSON that does not match its hash. `id` is the one it claims. */
  | { kind: 'edited'; id: string | undefined }
  /** Not JSON: what a crash left of a line, or a merge's conflict marker. */
  | { kind: 'scrap' }
);

export type RecordLine = Extract<LedgerLine, { kind: 'record' }>;

export function shortHash(text: string): string {
  return createHash('sha256').update(text).digest('hex').slice(0, 32);
}

export function sealLine(data: unknown, parents: string[]): { id: string; text: string } {
  const at = new Date().toISOString();
  const rest = JSON.stringify({ version: LEDGER_VERSION, at, parents, data }).slice(1);
  const id = shortHash(rest);
  return { id, text: `{"id":"${id}",${rest}` };
}

export function parseLines(content: string): LedgerLine[] {
  return content
    .split('\n')
    .map((text, index) => ({ number: index + 1, text: text.trim() }))
    .filter(({ text }) => text)
    .map(({ number, text }) => {
      let record: LedgerRecord;
      try {
        record = JSON.parse(text);
      } catch {
        return { number, text, kind: 'scrap' };
      }
      const [field = '', id] = ID_FIELD.exec(text) ?? [];
      return id === shortHash(text.slice(field.length))
        ? { number, text, kind: 'record', record }
        : { number, text, kind: 'edited', id };
    });
}

/** The sound lines by id. A line that a merge or cherry-pick repeated counts once. */
export function recordsById(lines: LedgerLine[]): Map<string, RecordLine> {
  return new Map(lines.flatMap((line) => (line.kind === 'record' ? [[line.record.id, line]] : [])));
}

/** The records that no other names as a parent. */
export function headsOf(records: LedgerRecord[]): string[] {
  const parents = new Set(records.flatMap((record) => record.parents));
  return records.map((record) => record.id).filter((id) => !parents.has(id));
}
