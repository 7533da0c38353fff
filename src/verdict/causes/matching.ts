import { groupBy } from '../../stats/groups.ts';
import { spellingsOf } from './file-names.ts';

interface File {
  url: string;
  type: string;
  bytes: number;
}

/** One side is missing for a request that was added or removed. */
export interface Match<T> {
  baseline?: T;
  candidate?: T;
}

/**
 * Pairs the requests of two sides, in the candidate's order and then the removed ones. Equal
 * addresses go first; then those that differ in query, hash or host, the nearest in size first.
 */
export function matchRequests<T extends File>(
  baseline: readonly T[],
  candidate: readonly T[],
): Match<T>[] {
  const keys = new Map(
    [...baseline, ...candidate].map((file) => [
      file,
      spellingsOf(file.url).map((spelling) => `${file.type} ${spelling}`),
    ]),
  );
  const twins = new Map<T, T>();
  const unmatched = new Set(baseline);
  for (const level of spellingsOf('/').keys()) {
    const waiting = groupBy(unmatched, (file) => keys.get(file)?.[level]);
    const options = candidate
      .filter((file) => !twins.has(file))
      .flatMap((file) =>
        (waiting.get(keys.get(file)?.[level]) ?? []).map((twin) => ({
          file,
          twin,
          distance: level === 0 ? 0 : Math.abs(Math.log((file.bytes + 1) / (twin.bytes + 1))),
        })),
      );
    for (const { file, twin } of options.sort((a, b) => a.distance - b.distance)) {
      if (!twins.has(file) && unmatched.delete(twin)) twins.set(file, twin);
    }
  }
  return [
    ...candidate.map((file) => ({ baseline: twins.get(file), candidate: file })),
    ...[...unmatched].map((file) => ({ baseline: file })),
  ];
}
