import { addDays } from '../../src/verdict/real-users/series.ts';

const TRIALS = [
  ['0001-preload-hero', 'PROMOTE', -14, 0.0002],
  ['0002-inline-css', 'ITERATE', -2, 0.21],
  ['0002-inline-css', 'PROMOTE', -6, 0.014],
  ['0003-defer-chat', 'ABANDONED'],
  ['0001-preload-hero', 'PASS', -11, 0.001],
  ['0004-smaller-fonts', 'FAIL', 1, 0.7],
];
const BAR = 0.05 / TRIALS.length;

export const BOARD = {
  schemaVersion: 1,
  alpha: 0.05,
  bar: BAR,
  trials: TRIALS.map(([experiment, outcome, value, pValue], index) => ({
    number: index + 1,
    at: '2027-01-04T12:00:00.000Z',
    experiment,
    hypothesis: 'The largest paint waits for a file that could be asked for sooner.',
    kind: 'run',
    objective: { profile: 'lcp' },
    bar: 0.05 / (index + 1),
    outcome,
    effect: pValue ? { unit: '%', value, interval: [value - 4, value + 4], pValue } : null,
    gates: pValue > 0.05 ? [{ name: 'significance', status: 'fail' }] : [],
    clearsBar: pValue ? pValue <= BAR : null,
  })),
};

const weeks = (metric, before, after) => ({
  source: 'rum',
  page: null,
  device: 'phone',
  metric,
  points: Array.from({ length: 14 }, (_, week) => ({
    firstDate: addDays('2026-10-05', 7 * week),
    lastDate: addDays('2026-10-11', 7 * week),
    p75: (week < 8 ? before : after) * (1 + 0.02 * Math.sin(week * 2)),
  })),
});

export const FIELD = {
  series: [weeks('lcp', 2800, 2350), weeks('inp', 180, 180), weeks('cls', 0.04, 0.04)],
  ships: [{ date: '2026-11-30', label: '0001' }],
};
