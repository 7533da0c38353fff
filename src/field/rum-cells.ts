// One cell of a RUM export to a value. A cell that could mean two things is refused.
import { pagePath } from '../config/pages.ts';
import { maskAddresses } from '../system/address-secrets.ts';
import { columnKey } from '../system/table-file.ts';
import { dayOf, type FieldDevice, type FieldMetric } from '../verdict/real-users/series.ts';

/** JSON gives numbers, which need no reading. */
export type Cell = string | number;

/** The message is the fix. The caller knows the row and the column. */
export class BadCell extends Error {}

export const METRIC_NAMES: Record<FieldMetric, string[]> = {
  lcp: ['lcp', 'largestcontentfulpaint'],
  inp: ['inp', 'interactiontonextpaint'],
  cls: ['cls', 'cumulativelayoutshift'],
  fcp: ['fcp', 'firstcontentfulpaint'],
  ttfb: ['ttfb', 'timetofirstbyte'],
};

const DEVICE_NAMES: Record<FieldDevice, string[]> = {
  phone: ['phone', 'mobile', 'smartphone'],
  desktop: ['desktop', 'computer'],
  tablet: ['tablet'],
  all: ['all', 'alldevices'],
};

const MONTHS = 'jan feb mar apr may jun jul aug sep oct nov dec'.split(' ');

export const isBlank = (cell: Cell): boolean =>
  /^([-–—]|#?n\/?a|nan|null|none|undefined|\\n)?$/i.test(String(cell).trim());

function lookUp<Name extends string>(names: Record<Name, string[]>, cell: Cell): Name | undefined {
  const key = columnKey(String(cell));
  return (Object.keys(names) as Name[]).find((name) => names[name].includes(key));
}

export const metricIn = (cell: Cell) => lookUp(METRIC_NAMES, cell);

export const deviceIn = (cell: Cell) => lookUp(DEVICE_NAMES, cell);

/** A spreadsheet's last row may be a sum, and a sum of p75s is no p75. */
export const isTotal = (cell: Cell): boolean =>
  /^(grand |sub)?totals?:?$/i.test(String(cell).trim());

/** Null is the site as a whole. */
export function pageIn(cell: Cell): string | null {
  const text = String(cell).trim().normalize();
  if (/^(\*|\(?all\)?|all pages)$/i.test(text)) return null;
  // The ledger is committed and cannot be edited, so a visitor's token must never get in.
  const path = pagePath(text.replace(/^[a-z][a-z\d+.-]*:\/\/[^/?#]*/i, ''));
  return maskAddresses(path.replace(/#(?!\/).*/, ''));
}

/** In milliseconds for a time. `inSeconds` is what the header says; a unit in the cell wins. */
export function amountIn(cell: Cell, metric: FieldMetric, inSeconds: boolean): number {
  const [, digits = '', unit] = /^(.*?)\s*(ms|s|sec)?$/is.exec(String(cell).trim()) ?? [];
  const isSeconds = unit ? unit.toLowerCase() !== 'ms' : inSeconds;
  const number = typeof cell === 'number' ? cell : decimal(digits, isSeconds || metric === 'cls');
  if (!(number >= 0 && Number.isFinite(number)) || (unit && metric === 'cls')) {
    throw new BadCell('Give a number that is not negative, such as 2400 or 0.05.');
  }
  return isSeconds ? Math.round(number * 1e6) / 1e3 : number;
}

/** `isSmall`: the number is a score or seconds, so a lone comma cannot mark thousands. */
function decimal(typed: string, isSmall: boolean): number {
  const text = typed.replace(/(?<=\d)[\s'’](?=\d{3})/g, '');
  if (/^[1-9]\d{0,2},\d{3}$/.test(text) && !isSmall) {
    // 2,400 as a decimal would be 2.4 ms, which no vital takes. 85,125 could be either.
    if (text.length === 5) return Number(text.replace(',', ''));
    throw new BadCell('The comma could mark thousands or decimals. Write it with no comma.');
  }
  const plain = /,\d*$/.test(text)
    ? text.replace(/\.(?=\d{3})/g, '').replace(',', '.')
    : text.replace(/,(?=\d{3})/g, '');
  return /^\+?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i.test(plain) ? Number(plain) : Number.NaN;
}

export function countIn(cell: Cell): number {
  const digits = String(cell)
    .trim()
    .replace(/[\s,.'’](?=\d{3}(\D|$))/g, '');
  if (!/^\d+([.,]0+)?$/.test(digits)) throw new BadCell('Give a whole number.');
  return Number.parseInt(digits, 10);
}

/** The day as `YYYY-MM-DD`. A time with an offset, or in seconds or ms since 1970, is read in UTC. */
export function dayIn(cell: Cell): string {
  const text = String(cell).trim().toLowerCase();
  if (/^(\d{10}|\d{13})(\.\d+)?$/.test(text)) {
    return dayOf(Number(text) * (Number(text) < 1e10 ? 1000 : 1));
  }
  if (/^\d{4}-.*:\d\d(\.\d+)?\s?[+-]\d\d(:?\d\d)?$/.test(text) && Date.parse(text)) {
    return dayOf(Date.parse(text));
  }
  const [year = 0, month = 0, day = 0] = dateParts(text);
  const date = new Date(Date.UTC(year, month - 1, day));
  if (!(year >= 2000 && date.getUTCMonth() === month - 1 && date.getUTCDate() === day)) {
    throw new BadCell('Write dates as 2026-12-31.');
  }
  return dayOf(date.getTime());
}

function dateParts(text: string): number[] {
  const yearFirst = /^(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?!\d)/.exec(text);
  const inOrder = yearFirst ?? /^(\d{4})(\d\d)(\d\d)$/.exec(text);
  if (inOrder) return inOrder.slice(1).map(Number);
  const [first = 0, second = 0, third = 0] = (text.match(/\d+/g) ?? []).map(Number);
  const named = MONTHS.findIndex((month) => text.includes(month)) + 1;
  if (named) return first > 31 ? [first, named, second] : [second, named, first];
  if (first > 12 || first === second || /^\d+\.\d+\./.test(text)) return [third, second, first];
  if (second > 12 || third === 0) return [third, first, second];
  throw new BadCell('The day or the month could come first. Write dates as 2026-12-31.');
}
