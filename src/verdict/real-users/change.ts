// Did real users' p75 move when a change shipped? Nothing is paired here, and p75s drift by
// themselves. So a change must show in two ways: in the level of the windows, which guards against
// noise, and as an unusual step at the ship date, which guards against drift.
import { criticalT } from '../../stats/distributions.ts';
import { mean, sum } from '../../stats/summary.ts';
import {
  addDays,
  daysBetween,
  type FieldPoint,
  type FieldSeries,
  lengthInDays,
  separateWindows,
} from './series.ts';

/** The fewest that show how much the p75 moves by itself. */
const FEWEST_BEFORE = 4;
/** Windows further from the ship date say more about other changes than about this one. */
const MOST_A_SIDE = 8;

export interface ShipQuestion {
  /** `YYYY-MM-DD`. A window that includes this day belongs to neither side. */
  shipDate: string;
  /** Two-sided. */
  alpha: number;
  /** The smallest change that matters, in the metric's unit. */
  smallestEffect: number;
}

export type FieldChange = { before: FieldPoint[]; after: FieldPoint[]; explanation: string } & (
  | { verdict: 'too-little-data' }
  | {
      verdict: 'better' | 'worse' | 'same' | 'undecided';
      /** After minus before. */
      delta: number;
      interval: [number, number];
    }
);

type Estimate = { value: number; error: number; degrees: number };

export function compareAroundShipDate(
  { points, metric }: Pick<FieldSeries, 'points' | 'metric'>,
  { shipDate, alpha, smallestEffect }: ShipQuestion,
): FieldChange {
  const { before, after, days } = windowsAround(points, shipDate);
  if (before.length < FEWEST_BEFORE) {
    const explanation = `Separate windows before ${shipDate}: ${before.length} of the ${FEWEST_BEFORE} needed to learn how much the p75 moves by itself. Waiting will not add any.`;
    return { verdict: 'too-little-data', before, after, explanation };
  }
  if (after.length === 0) {
    const explanation = `No window lies wholly after ${shipDate}. The first can end on ${addDays(shipDate, days)}.`;
    return { verdict: 'too-little-data', before, after, explanation };
  }
  // Sources round their p75s, so equal values do not mean that there is no noise.
  const leastSpread = metric === 'cls' ? 0.003 : 2;
  const level = changeInLevel(before, after, leastSpread);
  const ends = [level, stepAtShipDate(before, after, days, leastSpread)].flatMap((estimate) => {
    const reach = estimate.error * criticalT(alpha, estimate.degrees);
    return [estimate.value - reach, estimate.value + reach];
  });
  const interval: [number, number] = [Math.min(...ends), Math.max(...ends)];
  const verdict = verdictOn(level.value, interval, smallestEffect);
  return { verdict, delta: level.value, interval, before, after, explanation: MEANING[verdict] };
}

const NO_CAUSE = 'Anything else that changed on that date would look the same.';
const MEANING = {
  better: `The p75 fell at the ship date by more than it moves by itself. ${NO_CAUSE}`,
  worse: `The p75 rose at the ship date by more than it moves by itself. ${NO_CAUSE}`,
  same: 'Any change at the ship date is smaller than the smallest that matters.',
  undecided: 'The p75 moves too much by itself to tell whether it changed by enough to matter.',
};

function verdictOn(delta: number, [low, high]: [number, number], smallestEffect: number) {
  if (high < 0 && delta <= -smallestEffect) return 'better';
  if (low > 0 && delta >= smallestEffect) return 'worse';
  return low > -smallestEffect && high < smallestEffect ? 'same' : 'undecided';
}

/** Windows of one length that share no day, picked outwards from the ship date, oldest first. */
function windowsAround(points: FieldPoint[], shipDate: string) {
  const lengths = [...new Set(points.map(lengthInDays))];
  const choices = lengths.map((days) => {
    const alike = points
      .filter((point) => lengthInDays(point) === days)
      .sort((a, b) => daysBetween(b.lastDate, a.lastDate));
    const nearest = (side: FieldPoint[]) => separateWindows(side).slice(0, MOST_A_SIDE);
    const before = nearest(alike.filter((point) => point.lastDate < shipDate).reverse()).reverse();
    return { days, before, after: nearest(alike.filter((point) => point.firstDate > shipDate)) };
  });
  const worth = ({ before, after }: (typeof choices)[number]) =>
    (before.length >= FEWEST_BEFORE ? 100 * after.length : 0) + before.length;
  return choices.sort((a, b) => worth(b) - worth(a))[0] ?? { days: 0, before: [], after: [] };
}

/** Student's two-sample estimate: right if the windows scatter around a fixed level. */
function changeInLevel(before: FieldPoint[], after: FieldPoint[], leastSpread: number): Estimate {
  const levelOf = (side: FieldPoint[]) => mean(side.map((point) => point.p75));
  const squares = [before, after].flatMap((side) => side.map((p) => (p.p75 - levelOf(side)) ** 2));
  const degrees = squares.length - 2;
  const spread = Math.max(leastSpread, Math.sqrt(sum(squares) / degrees));
  const error = spread * Math.sqrt(1 / before.length + 1 / after.length);
  return { value: levelOf(after) - levelOf(before), error, degrees };
}

/** The step across the ship date against all other steps: right for a random walk with a trend. */
function stepAtShipDate(
  before: FieldPoint[],
  after: FieldPoint[],
  days: number,
  leastSpread: number,
): Estimate {
  const all = [...before, ...after];
  const steps = all.slice(1).map((to, at) => {
    const from = all[at] as FieldPoint;
    return { rise: to.p75 - from.p75, run: daysBetween(from.lastDate, to.lastDate) / days };
  });
  const [shipped] = steps.splice(before.length - 1, 1) as [(typeof steps)[number]];
  const totalRun = sum(steps.map((step) => step.run));
  const trend = sum(steps.map((step) => step.rise)) / totalRun;
  const degrees = steps.length - 1;
  const variance = sum(steps.map(({ rise, run }) => (rise - trend * run) ** 2 / run)) / degrees;
  const spread = Math.max(leastSpread, Math.sqrt(variance));
  const error = spread * Math.sqrt(shipped.run + shipped.run ** 2 / totalRun);
  return { value: shipped.rise - trend * shipped.run, error, degrees };
}
