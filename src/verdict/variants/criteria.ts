// The language of a lab's criteria: `accuracy >= 0.9`, `cost < v1`, `latency within 10% of v1`.
import { unitOf } from './metric.ts';

/** Stands for the latest variant that passed, or the first variant until one has. */
export const BEST = 'best';

/** A limit of `factor × reference + slack × |reference| + offset`. */
export interface Bound {
  side: 'above' | 'below';
  isStrict?: boolean;
  factor?: number;
  slack?: number;
  offset?: number;
}

export interface Criterion {
  text: string;
  metric: string;
  /** The variant that the bounds are relative to. */
  reference?: string;
  /** One, or two for a range. */
  bounds: Bound[];
}

export type Directions = Map<string, 'higher' | 'lower'>;

const NUMBER = String.raw`[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?`;
const AMOUNT = String.raw`\$?(?<number>${NUMBER}) ?(?<unit>%|ms|s)?`;
const METRIC = String.raw`(?<metric>[\p{L}_][\p{L}\p{N}_.@-]*)`;
const REFERENCE = String.raw`(?<reference>v\d+|${BEST})`;
const SIGN = ' ?(?<sign><=|>=|==|<|>|=) ?';
const FORMS = [
  `${METRIC}(?:${SIGN}(?<truth>true|false))?`,
  `${METRIC}${SIGN}${AMOUNT}`,
  `${METRIC}${SIGN}(?:(?<number>${NUMBER}) ?(?:(?<unit>%) of|[x×*]) ?)?${REFERENCE}`,
  `${METRIC} (?<within>within) ${AMOUNT} of ${REFERENCE}`,
].map((form) => new RegExp(`^${form}$`, 'iu'));

/** Whole names only: `costSaved` is no cost. */
const USUALLY = {
  lower:
    /^(latency|(wall)?time|duration|cost|price|size|bytes|memory|tokens|errors)(_?(ms|usd|bytes))?$/i,
  higher: /^(accuracy|score|correct|passed|quality|precision|recall|f1|throughput)$/i,
};

/** Null when the text is no criterion. `within` is one-sided where `directions` knows the metric. */
export function parseCriterion(typed: string, directions: Directions): Criterion | null {
  const text = typed.trim().replace(/\s+/g, ' ');
  const plain = text.replaceAll('≥', '>=').replaceAll('≤', '<=');
  const parts = FORMS.map((form) => form.exec(plain)?.groups).find(Boolean);
  if (!parts) return null;
  const { metric = '', sign = '=', truth = 'true', number, unit } = parts;
  const reference = parts.reference?.toLowerCase();
  const isInSeconds = unit?.toLowerCase() === 's' && unitOf(metric) === 'ms';
  const amount = Number(number ?? 1) * (unit === '%' ? 0.01 : isInSeconds ? 1000 : 1);

  if (parts.within) {
    const direction = directions.get(metric);
    const bounds = (['above', 'below'] as const)
      .filter((side) => !direction || (side === 'above') === (direction === 'higher'))
      .map((side) => ({
        side,
        factor: 1,
        [unit === '%' ? 'slack' : 'offset']: side === 'above' ? -amount : amount,
      }));
    return { text, metric, reference, bounds };
  }
  const limit = reference
    ? { factor: amount }
    : { offset: number ? amount : Number(truth.toLowerCase() === 'true') };
  const bounds: Bound[] = [];
  if (!sign.includes('<')) bounds.push({ side: 'above', isStrict: sign === '>', ...limit });
  if (!sign.includes('>')) bounds.push({ side: 'below', isStrict: sign === '<', ...limit });
  return { text, metric, reference, bounds };
}

/** Which way is better: as stated, else as the criteria lean, else as the name usually means. */
export function directionsOf(stated: {
  criteria: string[];
  higher: string[];
  lower: string[];
}): Directions {
  const criteria = stated.criteria.flatMap((text) => parseCriterion(text, new Map()) ?? []);
  const directions: Directions = new Map();
  for (const { metric } of criteria) {
    const leanings = criteria
      .filter((other) => other.metric === metric && other.bounds.length === 1)
      .map(({ bounds }) => (bounds[0]?.side === 'above' ? 'higher' : 'lower'));
    const usual = (['higher', 'lower'] as const).filter((way) => USUALLY[way].test(metric));
    const [way, otherWay] = new Set(leanings.length > 0 ? leanings : usual);
    if (way && !otherWay) directions.set(metric, way);
  }
  for (const metric of stated.higher) directions.set(metric, 'higher');
  for (const metric of stated.lower) directions.set(metric, 'lower');
  return directions;
}
