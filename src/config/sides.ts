export const SIDES = ['baseline', 'candidate'] as const;

export type SideName = (typeof SIDES)[number];
export type BySide<T> = Record<SideName, T>;

export const bySide = <T>(make: (side: SideName) => T): BySide<T> => ({
  baseline: make('baseline'),
  candidate: make('candidate'),
});
