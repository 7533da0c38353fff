// Whether two sets of visits show the same things. What differs between the visits of one set, such
// as a clock or a carousel, is the page's own noise and is left out.
import type { Content, Inspection } from './evidence.ts';
import { amount } from './evidence.ts';

/** Of 255. Another image codec or a text shifted by a few pixels moves a cell's mean by less. */
const CELL_TOLERANCE = 24;
const WORDS_QUOTED = 5;

/** A phrase for each way in which `after` differs from `before` by more than `percent`. */
export function contentChanges(before: Inspection[], after: Inspection[], percent: number) {
  const parts = [
    ['firstScreen', 'on the first screen'],
    ['wholePage', 'on the page'],
  ] as const;
  const changes = parts.flatMap(([part, where]) => {
    const [was, is] = [before, after].map((visits) => visits.flatMap((each) => each[part] ?? []));
    if (!was?.length || !is?.length) return [];
    return [wordChange(was, is, percent), imageChange(was, is, percent)]
      .filter(Boolean)
      .map((change) => `${change} ${where}`);
  });
  const repainted = repaintedPercent(before, after);
  if (repainted > percent) {
    changes.push(`${amount(repainted, '%')} of the first screen looks different`);
  }
  return changes;
}

/** What every one of `these` has, and none of `those`. */
export function onlyIn(these: string[][], those: string[][]): string[] {
  const [first = [], ...rest] = these.map((items) => new Set(items));
  const elsewhere = new Set(those.flat());
  return [...first].filter((item) => !elsewhere.has(item) && rest.every((set) => set.has(item)));
}

/** How far all of `after` lie above all of `before`; negative for below, and 0 if they overlap. */
export function gapBetween(before: number[], after: number[]): number {
  if (before.length === 0 || after.length === 0) return 0;
  const rise = Math.min(...after) - Math.max(...before);
  return rise > 0 ? rise : Math.min(0, Math.max(...after) - Math.min(...before));
}

function wordChange(before: Content[], after: Content[], percent: number): string | null {
  const was = before.map(({ words }) => words);
  const is = after.map(({ words }) => words);
  const [lost, added] = [onlyIn(was, is), onlyIn(is, was)];
  const [changed, verb] = lost.length >= added.length ? [lost, 'gone'] : [added, 'new'];
  const total = Math.max(...[...was, ...is].map((words) => words.length));
  if (100 * changed.length <= percent * total) return null;
  return `${changed.length} of ${total} words (${changed.slice(0, WORDS_QUOTED).join(', ')}) are ${verb}`;
}

function imageChange(before: Content[], after: Content[], percent: number): string | null {
  const was = before.map(({ images }) => images);
  const is = after.map(({ images }) => images);
  const gap = gapBetween(was, is);
  if (100 * Math.abs(gap) <= percent * Math.max(...was, ...is)) return null;
  return `the number of images is ${is[0]}, not ${was[0]},`;
}

function repaintedPercent(before: Inspection[], after: Inspection[]): number {
  const valuesAt = (visits: Inspection[], index: number) =>
    visits.flatMap(({ firstScreen }) => firstScreen.cells[index] ?? []);
  const channels = before[0]?.firstScreen.cells ?? [];
  const moved = channels.flatMap((_, index) => {
    const gap = gapBetween(valuesAt(before, index), valuesAt(after, index));
    return Math.abs(gap) > CELL_TOLERANCE ? [Math.floor(index / 3)] : [];
  });
  return (100 * new Set(moved).size) / Math.max(1, channels.length / 3);
}
