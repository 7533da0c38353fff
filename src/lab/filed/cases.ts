// A file of cases, as CSV or JSON Lines. It is only ever streamed.
import { createHash } from 'node:crypto';
import { createReadStream, existsSync, statSync } from 'node:fs';
import { basename } from 'node:path';
import { createInterface } from 'node:readline';
import { usageError } from '../../system/errors.ts';
import { csvCases } from './csv-cases.ts';

export interface Case {
  /** Its id, or its line in the file. */
  label: string;
  /** From 0. Rows with one id, or with no id and the same content, are one case and share it. */
  unit: number;
  fields: Record<string, unknown>;
}

export interface CaseSummary {
  rows: number;
  cases: number;
  fingerprint: string;
}

const MOST_ROWS = 1_000_000;

/** Reads the whole file, so that a fault on its last line is found before any run is paid for. */
export async function scanCases(path: string, onCase?: (each: Case) => void): Promise<CaseSummary> {
  if (!existsSync(path) || !statSync(path).isFile()) {
    throw usageError(
      'NO_CASE_FILE',
      `There is no case file at ${path}.`,
      "Set `cases` in hypothesis.md to a CSV or JSON Lines file, relative to the lab's folder.",
    );
  }
  const units = new Map<string, number>();
  const whole = createHash('sha256');
  let rows = 0;
  const isJson = /\.(jsonl?|ndjson)$/i.test(path);
  for await (const { line, fields } of isJson ? jsonCases(path) : csvCases(path)) {
    if (++rows > MOST_ROWS) throw badCases(path, 'has over a million rows', 'Take a sample of it.');
    const id = String(fields.id ?? '').trim();
    const content = JSON.stringify(fields);
    const key = id ? `id ${id}` : createHash('sha1').update(content).digest('base64');
    if (!units.has(key)) units.set(key, units.size);
    whole.update(content);
    onCase?.({ label: id || `line ${line}`, unit: units.get(key) ?? 0, fields });
  }
  if (rows === 0) throw badCases(path, 'holds no cases', 'Add one on each line.');
  return { rows, cases: units.size, fingerprint: whole.digest('hex') };
}

export async function* linesOf(path: string): AsyncGenerator<string> {
  const input = createReadStream(path);
  try {
    yield* createInterface({ input, crlfDelay: Infinity });
  } finally {
    input.destroy();
  }
}

async function* jsonCases(path: string) {
  let line = 0;
  for await (const text of linesOf(path)) {
    line++;
    // Trimming takes a byte-order mark too.
    if (text.trim()) yield { line, fields: objectOn(line, text.trim(), path) };
  }
}

function objectOn(line: number, text: string, path: string): Case['fields'] {
  try {
    if (text.startsWith('{')) return JSON.parse(text);
  } catch {
    // Reported below, with the line.
  }
  throw badCases(
    path,
    `has no JSON object on line ${line}`,
    'Write each case as one object on one line, such as {"id": 1, "input": "text"}, and save the file as UTF-8.',
  );
}

function badCases(path: string, fault: string, nextStep: string) {
  return usageError('BAD_CASES', `${basename(path)} ${fault}.`, nextStep);
}
