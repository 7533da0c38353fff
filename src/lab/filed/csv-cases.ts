// A case file's columns are the user's own, so its header has to be told from a title by shape.
import { createReadStream } from 'node:fs';
import { basename } from 'node:path';
import { text } from 'node:stream/consumers';
import { HarnessError, usageError } from '../../system/errors.ts';
import { columnKey, streamTable, type TableShape } from '../../system/table-file.ts';

type IsHeader = TableShape['isHeader'];

const USUAL_COLUMN = /^(id|input|prompt|question|query|text|expected|answer)$/;
const HEAD_BYTES = 2 ** 16;
/** Left over when a table is copied from a chat. */
const MARKDOWN_FENCE = '```';

const hasUsualName: IsHeader = (columns) => columns.some((name) => USUAL_COLUMN.test(name));
const hasSeveralNames: IsHeader = (columns) => columns.filter(Boolean).length > 1;
const anyRow: IsHeader = () => true;

/** Fields are named in snake case, however the header is typed: `Expected answer` is `expected_answer`. */
export async function* csvCases(path: string) {
  const isHeader = await headerRule(path);
  const typed = (await text(createReadStream(path, { end: HEAD_BYTES }))).split(/[,;|\t\r\n]/);
  let header: string[] | undefined;
  for await (const { line, cells } of rowsOf(path, isHeader)) {
    const values = Object.values(cells);
    if (values.join('').trim() === MARKDOWN_FENCE) continue;
    header ??= Object.keys(cells).map(
      (key) => typed.find((cell) => columnKey(cell) === key) ?? key,
    );
    const fields = header.map((name, index) => {
      const value = values[index] ?? '';
      // Cells stay as typed, but a header of `a, b` shows that the spaces are only layout.
      return [snakeCase(name), name.startsWith(' ') ? value.trimStart() : value];
    });
    yield { line, fields: Object.fromEntries(fields) as Record<string, unknown> };
  }
}

export function snakeCase(name: string): string {
  const words = name.replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2').match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
  return words.join('_').toLowerCase();
}

function rowsOf(path: string, isHeader: IsHeader) {
  return streamTable(path, { source: basename(path), isHeader, needs: 'a name for each column' });
}

async function headerRule(path: string): Promise<IsHeader> {
  const [usual, several, top] = await Promise.all(
    [hasUsualName, hasSeveralNames, anyRow].map((isHeader) => firstRowUnder(path, isHeader)),
  );
  if (!several) return usual ? hasUsualName : anyRow;
  if (usual && (usual.line <= several.line || usual.width > several.width)) return hasUsualName;
  if (!usual && several.line === top?.line) return hasSeveralNames;
  throw usageError(
    'UNCLEAR_HEADER',
    `It is not clear which row of ${basename(path)} is the header.`,
    'Remove any title above it, name a column `id`, and quote each cell that holds a separator.',
  );
}

async function firstRowUnder(path: string, isHeader: IsHeader) {
  try {
    for await (const { line, cells } of rowsOf(path, isHeader)) {
      return { line, width: Object.keys(cells).length };
    }
  } catch (error) {
    if (!(error instanceof HarnessError)) throw error;
    // A usual header with a faulty row under it is a fault to report, not a reason to look on.
    if (error.code !== 'NO_TABLE_HEADER' && isHeader === hasUsualName) throw error;
  }
  return null;
}
