// Real users' p75s over time. Days are `YYYY-MM-DD`, and a window includes both its ends.
export const FIELD_METRICS = ['lcp', 'inp', 'cls', 'fcp', 'ttfb'] as const;
export const FIELD_DEVICES = ['phone', 'desktop', 'tablet', 'all'] as const;

export type FieldMetric = (typeof FIELD_METRICS)[number];
export type FieldDevice = (typeof FIELD_DEVICES)[number];

export interface DayRange {
  firstDate: string;
  lastDate: string;
}

export interface FieldPoint extends DayRange {
  p75: number;
  /** How many page views it rests on, where the source says. */
  samples?: number;
}

export interface FieldSeries {
  source: 'rum' | 'crux';
  /** The site that CrUX was asked about. */
  origin?: string;
  /** Null is the site as a whole. */
  page: string | null;
  device: FieldDevice;
  metric: FieldMetric;
  /** Oldest first. No window is there twice, but neighbours may overlap. */
  points: FieldPoint[];
}

const DAY_MS = 86_400_000;

export const fieldUnit = (metric: FieldMetric): string => (metric === 'cls' ? '' : 'ms');

export const dayOf = (time: number): string => new Date(time).toISOString().slice(0, 10);

export const addDays = (day: string, days: number): string =>
  dayOf(Date.parse(day) + days * DAY_MS);

export const daysBetween = (from: string, to: string): number =>
  (Date.parse(to) - Date.parse(from)) / DAY_MS;

export const lengthInDays = (range: DayRange): number =>
  daysBetween(range.firstDate, range.lastDate) + 1;

/** Takes the windows in the order given, and leaves out each that overlaps one already taken. */
export function separateWindows<T extends DayRange>(windows: readonly T[]): T[] {
  const taken: T[] = [];
  for (const next of windows) {
    const last = taken.at(-1);
    if (!last || next.firstDate > last.lastDate || next.lastDate < last.firstDate) taken.push(next);
  }
  return taken;
}
