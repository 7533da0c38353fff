// The field ledger: one record for each snapshot of a source that brought a new window.
import { z } from 'zod';
import { type Ledger, type LedgerRecord, readLedger } from '../system/ledger/ledger.ts';
import {
  daysBetween,
  FIELD_DEVICES,
  FIELD_METRICS,
  type FieldSeries,
} from '../verdict/real-users/series.ts';

const byMetric = z.partialRecord(z.enum(FIELD_METRICS), z.number());

const snapshotSchema = z.object({
  source: z.enum(['rum', 'crux']),
  origin: z.string().optional(),
  windows: z.array(
    z.object({
      page: z.string().nullable(),
      device: z.enum(FIELD_DEVICES),
      firstDate: z.iso.date(),
      lastDate: z.iso.date(),
      p75: byMetric,
      samples: byMetric.optional(),
    }),
  ),
});

export type Snapshot = z.output<typeof snapshotSchema>;
export type FieldWindow = Snapshot['windows'][number];

export function fieldLedger(root: string): Ledger<Snapshot> {
  return { root, name: 'field', schema: snapshotSchema };
}

/** Each snapshot without the windows that an earlier one had: the first reading stands. */
export function withoutRepeats(snapshots: Snapshot[]): Snapshot[] {
  const seen = new Set<string>();
  return snapshots.map(({ source, origin, windows }) => ({
    source,
    origin,
    windows: windows.filter(({ page, device, firstDate, lastDate }) => {
      const key = JSON.stringify([source, origin, page, device, firstDate, lastDate]);
      return !seen.has(key) && seen.add(key);
    }),
  }));
}

export const snapshotsIn = (records: LedgerRecord<Snapshot>[]): Snapshot[] =>
  records.map((record) => record.data);

export function toSeries(snapshots: Snapshot[]): FieldSeries[] {
  const all = new Map<string, FieldSeries>();
  for (const { source, origin, windows } of withoutRepeats(snapshots)) {
    for (const { page, device, firstDate, lastDate, p75, samples } of windows) {
      for (const metric of FIELD_METRICS) {
        const value = p75[metric];
        if (value === undefined) continue;
        const key = JSON.stringify([source, origin, page, device, metric]);
        const series = all.get(key) ?? { source, origin, page, device, metric, points: [] };
        series.points.push({ firstDate, lastDate, p75: value, samples: samples?.[metric] });
        all.set(key, series);
      }
    }
  }
  for (const { points } of all.values()) points.sort((a, b) => daysBetween(b.lastDate, a.lastDate));
  return [...all.values()];
}

/** All that the field ledger of the project in `root` holds. */
export async function readFieldRecord(root: string): Promise<FieldSeries[]> {
  return toSeries(snapshotsIn(await readLedger(fieldLedger(root))));
}
