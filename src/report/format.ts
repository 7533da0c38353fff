// Numbers and words as every report shows them.
import prettyBytes from 'pretty-bytes';

const MOST_NAMED = 3;

// Making a format is slow, and a large report has tens of thousands of numbers.
const formatsWith = (digits: Intl.NumberFormatOptions) => {
  const options = { ...digits, useGrouping: 'min2' } as const;
  return {
    plain: new Intl.NumberFormat('en-US', { ...options, signDisplay: 'negative' }),
    signed: new Intl.NumberFormat('en-US', { ...options, signDisplay: 'exceptZero' }),
  };
};
const FORMATS = {
  whole: formatsWith({ maximumFractionDigits: 0 }),
  tenths: formatsWith({ maximumFractionDigits: 1 }),
  significant: formatsWith({ maximumSignificantDigits: 3 }),
};

export function formatValue(value: number | null, unit: string): string {
  return value === null ? '–' : formatNumber(value, unit, false);
}

export const ms = (value: number | null): string => formatValue(value, 'ms');

export const size = (bytes: number | null): string => formatValue(bytes, 'bytes');

export function formatChange(value: number | null, unit: string): string {
  return value === null ? '–' : formatNumber(value, unit, true);
}

export function formatInterval(interval: readonly [number, number] | null, unit: string): string {
  return interval ? interval.map((end) => formatChange(end, unit)).join(' to ') : '–';
}

function formatNumber(value: number, unit: string, signed: boolean): string {
  if (unit === 'bytes' && Math.round(value) !== 0)
    return prettyBytes(Math.round(value), { signed });
  const isCoarse = Math.abs(value) >= (unit === 'ms' ? 10 : 1000) || unit === 'bytes';
  const precision = isCoarse ? 'whole' : unit === 'ms' ? 'tenths' : 'significant';
  const number = FORMATS[precision][signed ? 'signed' : 'plain'].format(value);
  if (unit === '%') return `${number}%`;
  return `${number} ${unit === 'bytes' ? 'B' : unit}`.trimEnd();
}

export function formatDuration(seconds: number): string {
  const whole = Math.round(seconds);
  return whole < 90 ? `${whole} s` : `${Math.floor(whole / 60)} min ${whole % 60} s`;
}

/** `countOf(2, 'round')` is "2 rounds". */
export function countOf(count: number, noun: string, plural = `${noun}s`): string {
  return `${count} ${count === 1 ? noun : plural}`;
}

/** `a, b, c and 2 more` */
export function someOf(names: readonly string[]): string {
  const more = names.length - MOST_NAMED;
  return names.slice(0, MOST_NAMED).join(', ') + (more > 0 ? ` and ${more} more` : '');
}
