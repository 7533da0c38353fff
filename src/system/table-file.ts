// CSV and TSV as people and spreadsheets save them.
import { createReadStream } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { CsvError, type Info, type Options, parse as parseStream } from 'csv-parse';
import { parse } from 'csv-parse/sync';
import { usageError } from './errors.ts';

const SEPARATORS = [',', ';', '\t', '|'];
const HEADER_WITHIN = { rows: 50, bytes: 256 * 1024 };
const MAX_ROW_BYTES = 16 * 1024 * 1024;

export interface TableShape {
  /** What messages call the table: a file name, say. */
  source: string;
  /** Tells the header from titles above it. The names have been through `columnKey`. */
  isHeader: (columns: string[]) => boolean;
  /** Completes "The header needs …". */
  needs: string;
}

export interface TableRow {
  /** The line on which the row ends, from 1. */
  line: number;
  /** By `columnKey`, as typed: not trimmed. A cell that a short row lacks is empty. */
  cells: Record<string, string>;
}

interface Layout {
  separator: string;
  columns: string[];
  /** How many rows that are not empty stand above the data. */
  above: number;
}

type Parsed = { record: string[]; info: Info };

/** `First Date`, `first_date` and `firstDate` are all `firstdate`. */
export function columnKey(name: string): string {
  return name
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, '');
}

export function parseTable(content: string | Buffer, shape: TableShape): TableRow[] {
  const bytes = Buffer.from(content);
  const layout = findLayout(bytes.subarray(0, HEADER_WITHIN.bytes), shape);
  try {
    const parsed = parse(bytes, dataOptions(layout)) as unknown as Parsed[];
    return parsed.map((each) => toRow(each, layout, shape));
  } catch (error) {
    throw explained(error, shape);
  }
}

/** As `parseTable`, in constant memory. */
export async function* streamTable(path: string, shape: TableShape): AsyncGenerator<TableRow> {
  const head = await buffer(createReadStream(path, { end: HEADER_WITHIN.bytes - 1 }));
  const layout = findLayout(head, shape);
  const file = createReadStream(path);
  const parser = file.pipe(parseStream(dataOptions(layout)));
  file.once('error', (error) => parser.destroy(error));
  try {
    for await (const each of parser) yield toRow(each, layout, shape);
  } catch (error) {
    throw explained(error, shape);
  } finally {
    file.destroy();
  }
}

function options(separator: string): Options {
  return {
    delimiter: separator,
    record_delimiter: ['\r\n', '\n', '\r'],
    bom: true,
    relax_column_count: true,
    relax_quotes: true,
    skip_records_with_empty_values: true,
    max_record_size: MAX_ROW_BYTES,
  };
}

function dataOptions({ separator, above }: Layout): Options {
  return { ...options(separator), from: above + 1, info: true };
}

/** The separator is the one that splits a header into the most columns. */
function findLayout(head: Buffer, { source, isHeader, needs }: TableShape): Layout {
  const [layout] = SEPARATORS.flatMap((separator) => {
    const rows = parse(head, {
      ...options(separator),
      to: HEADER_WITHIN.rows,
      // The head may end inside a quoted cell.
      skip_records_with_error: true,
    }).map((row) => row.map(columnKey));
    const at = rows.findIndex((row) => isHeader(row));
    const columns = rows[at];
    return columns ? [{ separator, columns, above: at + 1 }] : [];
  }).sort((a, b) => b.columns.length - a.columns.length);
  if (!layout) {
    throw usageError(
      'NO_TABLE_HEADER',
      `${source} has no header in its first ${HEADER_WITHIN.rows} rows.`,
      `The header needs ${needs}.`,
    );
  }
  const twice = layout.columns.find((name, at) => name && layout.columns.indexOf(name) < at);
  if (twice) {
    throw usageError('BAD_TABLE', `${source} has two columns named "${twice}".`, 'Rename one.');
  }
  return layout;
}

function toRow({ record, info }: Parsed, { columns, separator }: Layout, shape: TableShape) {
  if (record.slice(columns.length).some((cell) => cell.trim())) {
    throw usageError(
      'BAD_TABLE',
      `${shape.source}, line ${info.lines}: ${record.length} cells, but the header has ${columns.length}.`,
      `Put double quotes around any cell that contains ${JSON.stringify(separator)}.`,
    );
  }
  const named = columns.map((name, at) => [name, record[at] ?? '']).filter(([name]) => name);
  return { line: info.lines, cells: Object.fromEntries(named) } satisfies TableRow;
}

function explained(error: unknown, { source }: TableShape): unknown {
  if (!(error instanceof CsvError)) return error;
  return usageError(
    'BAD_TABLE',
    `${source} cannot be read as a table. ${error.message}`,
    'Close every quoted cell, and double any quote inside one.',
  );
}
