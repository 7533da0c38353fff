export const EXIT = {
  ok: 0,
  failed: 1,
  usage: 2,
  cannotMeasure: 3,
  undecided: 4,
  interrupted: 130,
} as const;
