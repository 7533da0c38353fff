import { stripVTControlCharacters } from 'node:util';
import picocolors from 'picocolors';

export type Colors = ReturnType<typeof picocolors.createColors>;

/** Text from a page or a user, with nothing left that a terminal would obey. Keeps line breaks. */
export function inert(text: string): string {
  return stripVTControlCharacters(text).replace(/(?!\n)[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, ' ');
}

/** As `inert`, on one line. */
export function inertLine(text: string): string {
  return inert(text).replaceAll('\n', ' ');
}

export function colorsFor(stream: { isTTY?: boolean }): Colors {
  const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
  const wanted = FORCE_COLOR ? FORCE_COLOR !== '0' : Boolean(stream.isTTY) && TERM !== 'dumb';
  return picocolors.createColors(wanted && !NO_COLOR);
}

/** Lines up cells, which may be coloured. `align` has an `l` or `r` for each column. */
export function table(rows: readonly (readonly string[])[], align: string): string[] {
  const widthOf = (cell = '') => stripVTControlCharacters(cell).length;
  const widths = [...align].map((_, column) =>
    rows.reduce((widest, row) => Math.max(widest, widthOf(row[column])), 0),
  );
  return rows.map((row) =>
    row
      .map((cell, column) => {
        const padding = ' '.repeat(Math.max(0, (widths[column] ?? 0) - widthOf(cell)));
        return align[column] === 'r' ? padding + cell : cell + padding;
      })
      .join('  ')
      .trimEnd(),
  );
}

export const indented = (lines: string[]): string[] => lines.map((line) => `  ${line}`);

/** Blocks of lines with an empty line between them. Empty blocks are left out. */
export function paragraphs(blocks: string[][]): string {
  return blocks
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join('\n'))
    .join('\n\n');
}
