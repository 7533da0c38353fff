// What `field.rumCommand` printed, JSON or CSV, to one reading for each row and metric.
import { messageOf, usageError } from '../system/errors.ts';
import { columnKey, parseTable } from '../system/table-file.ts';
import {
  addDays,
  type DayRange,
  type FieldDevice,
  type FieldMetric,
  lengthInDays,
} from '../verdict/real-users/series.ts';
import {
  amountIn,
  BadCell,
  type Cell,
  countIn,
  dayIn,
  deviceIn,
  isBlank,
  isTotal,
  METRIC_NAMES,
  metricIn,
  pageIn,
} from './rum-cells.ts';

const SOURCE = 'The output of field.rumCommand';
const MAX_ROWS = 500_000;
const NEEDS = 'a column for a metric (lcp, inp, cls, fcp, ttfb), or "metric" with "p75" or "value"';

const COLUMNS = {
  page: ['page', 'path', 'pagepath', 'pathname', 'url', 'pageurl', 'route'],
  device: ['device', 'devicetype', 'devicecategory', 'formfactor', 'viewport'],
  metric: ['metric', 'metricname', 'name'],
  samples: ['samples', 'count', 'n', 'views', 'pageviews'],
  firstDate: ['firstdate', 'startdate', 'start', 'from', 'windowstart'],
  lastDate: ['lastdate', 'enddate', 'end', 'to', 'windowend'],
  day: ['date', 'day', 'timestamp'],
  id: ['metricid', 'id'],
};

/** `lcp`, `p75_lcp` and `LCP p75 (s)` all hold amounts, and so do `p75` and `value`. */
const AMOUNT_COLUMN = new RegExp(
  `^(?:p75)?(${Object.values(METRIC_NAMES).flat().join('|')}|p75|(?:metric)?value)(?:p75)?(ms|s|sec|seconds)?(?:p75)?$`,
);

interface Row {
  /** `line 3` or `row 3`. */
  place: string;
  cells: Record<string, Cell>;
}

export interface Reading extends DayRange {
  place: string;
  /** One page view's value, not a p75. */
  isPageView: boolean;
  page: string | null;
  /** Undefined for a kind that we do not know, such as a television. */
  device: FieldDevice | undefined;
  metric: FieldMetric;
  amount: number;
  samples?: number;
  id?: string;
}

export function badOutput(message: string, nextStep: string) {
  return usageError('BAD_RUM_OUTPUT', `${SOURCE}${message}`, nextStep);
}

/** `asked` is the window of the rows that name none. */
export function readingsIn(output: Buffer, asked: DayRange): Reading[] {
  const text = new TextDecoder().decode(output).trim();
  if (!text) throw badOutput(' is empty.', 'Make it print JSON or CSV on stdout.');
  const rows = /^[[{]/.test(text) ? jsonRows(text) : tableRows(output, text);
  return rows
    .filter(({ cells }) => !isTotal(Object.values(cells)[0] ?? ''))
    .flatMap((row) => readingsOf(row, asked));
}

function isHeader(columns: string[]): boolean {
  const namesMetric = columns.some((column) => COLUMNS.metric.includes(column));
  return columns.some((column) => {
    const name = AMOUNT_COLUMN.exec(column)?.[1];
    return name && (namesMetric || metricIn(name));
  });
}

function limitRows(count: number): void {
  if (count <= MAX_ROWS) return;
  throw badOutput(` has over ${MAX_ROWS} rows.`, 'Print p75s, or a random sample of page views.');
}

function tableRows(output: Buffer, text: string): Row[] {
  limitRows(text.split(/[\r\n]+/, MAX_ROWS + 2).length - 1);
  const rows = parseTable(output, { source: SOURCE, isHeader, needs: NEEDS });
  return rows.map(({ line, cells }) => ({ place: `line ${line}`, cells }));
}

function jsonRows(text: string): Row[] {
  const isLines = /^\{.*\}[ \t]*[\r\n]\s*\{/.test(text);
  let value: object;
  try {
    value = JSON.parse(isLines ? `[${text.split(/[\r\n]\s*/).join(',')}]` : text);
  } catch (error) {
    throw badOutput(
      ` is not valid JSON. ${messageOf(error)}`,
      'Print only JSON on stdout: null for a missing number, and no logs or comments.',
    );
  }
  const holdsRows = (list: unknown) => Array.isArray(list) && isHeader(Object.keys(flat(list[0])));
  const wrapped = Object.values(value).find(holdsRows);
  const items: unknown[] = Array.isArray(value) ? value : (wrapped ?? [value]);
  limitRows(items.length);
  const rows = items.map((item, at) => ({ place: `row ${at + 1}`, cells: flat(item) }));
  if (rows.length > 0 && !rows.some(({ cells }) => isHeader(Object.keys(cells)))) {
    throw badOutput(' has no metric in it.', `Each row needs ${NEEDS}.`);
  }
  return rows;
}

/** `{ lcp: { p75: 1 } }` is read as `{ lcp_p75: 1 }`. */
function flat(item: unknown): Record<string, Cell> {
  const cell = (value: unknown) => (typeof value === 'number' ? value : String(value));
  return Object.fromEntries(
    Object.entries(item ?? {}).flatMap(([key, value]) =>
      value && typeof value === 'object'
        ? Object.entries(value).map(([inner, each]) => [columnKey(key + inner), cell(each)])
        : [[columnKey(key), cell(value)]],
    ),
  );
}

function readingsOf({ place, cells }: Row, asked: DayRange): Reading[] {
  function read<T>(columns: string[], toValue: (cell: Cell) => T): T | undefined {
    const column = columns.find((name) => !isBlank(cells[name] ?? ''));
    if (column === undefined) return undefined;
    try {
      return toValue(cells[column] ?? '');
    } catch (error) {
      if (!(error instanceof BadCell)) throw error;
      const cell = JSON.stringify(String(cells[column]).slice(0, 60));
      throw badOutput(`, ${place}: cannot read ${cell} in the column "${column}".`, error.message);
    }
  }
  const named = read(COLUMNS.metric, metricIn);
  const amounts = Object.keys(cells).flatMap((column) => {
    const [, name = '', unit = 'ms'] = AMOUNT_COLUMN.exec(column) ?? [];
    const metric = name ? (metricIn(name) ?? named) : undefined;
    if (!metric) return [];
    const amount = read([column], (cell) =>
      amountIn(cell, metric, unit !== 'ms' && metric !== 'cls'),
    );
    const isPageView = name.endsWith('value') && !column.includes('p75');
    return amount === undefined ? [] : [{ metric, amount, isPageView }];
  });
  if (amounts.length === 0) return [];

  const day = read(COLUMNS.day, dayIn);
  const first = read(COLUMNS.firstDate, dayIn);
  const last = read(COLUMNS.lastDate, dayIn);
  const span = lengthInDays(asked) - 1;
  const lastDate = last ?? (first ? addDays(first, span) : (day ?? asked.lastDate));
  const firstDate = first ?? (last ? addDays(last, -span) : (day ?? asked.firstDate));
  if (firstDate > lastDate) {
    throw badOutput(`, ${place}: the window ends before it starts.`, 'Swap the two dates.');
  }
  const page = read(COLUMNS.page, pageIn) ?? null;
  const device = deviceIn(read(COLUMNS.device, String) ?? 'all');
  const samples = read(COLUMNS.samples, countIn);
  const id = read(COLUMNS.id, String);
  // Spelt out, because spreading two objects into one is several times slower and larger.
  return amounts.map(({ metric, amount, isPageView }) => {
    return { place, firstDate, lastDate, page, device, samples, id, metric, amount, isPageView };
  });
}
