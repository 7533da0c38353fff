// Matches the requests of two loads one to one, where that can be done beyond doubt.

import { isDeepStrictEqual } from 'node:util';
import type { Exchange } from '../../browser/exchanges.ts';
import { type BySide, bySide } from '../../config/sides.ts';
import { Doubt, doubtAbout } from './doubt.ts';
import type { Anonymiser } from './likeness.ts';
import type { TwinRequest } from './twin-servers.ts';

const SAFE_TO_REPEAT = ['GET', 'HEAD'];

export interface Load {
  origin: string;
  exchanges: Exchange[];
  anonymiser: Anonymiser;
}

/**
 * The requests to each side's own server, or a `Doubt`. Third parties need only be the same ones,
 * since the same code asks them.
 */
export function pairRequests(loads: BySide<Load>): TwinRequest[] {
  const { baseline, candidate } = bySide((side) => inventoryOf(loads[side]));
  if (!isDeepStrictEqual(baseline.thirdParties, candidate.thirdParties)) {
    throw new Doubt('the sides call different hosts');
  }
  const pairs = baseline.own.map((one): TwinRequest => {
    if (!SAFE_TO_REPEAT.includes(one.method))
      throw doubtAbout(one, 'may write, so it is not repeated');
    const at = candidate.own.findIndex(({ key }) => key === one.key);
    const [twin] = at < 0 ? [] : candidate.own.splice(at, 1);
    if (!twin) throw doubtAbout(one, 'is asked for on the baseline alone');
    const key = JSON.stringify([one.key, one.headers.cookie, twin.headers.cookie]);
    return { key, baseline: one, candidate: twin };
  });
  const [extra] = candidate.own;
  if (extra) throw doubtAbout(extra, 'is asked for on the candidate alone');
  return pairs;
}

function inventoryOf({ origin, exchanges, anonymiser }: Load) {
  const thirdParties = new Set(exchanges.map(({ url }) => new URL(url).origin));
  thirdParties.delete(origin);
  const own = new Map<string, Exchange & { key: string }>();
  for (const exchange of exchanges) {
    const { method, url, type, ownHeaders, headers } = exchange;
    // No page ever sees the answer to a beacon.
    if (new URL(url).origin !== origin || type === 'ping') continue;
    // An image that is still on its way has not yet shown all of its headers.
    const { referer, cookie, ...chosen } = type === 'image' ? ({} as typeof headers) : ownHeaders;
    const key = anonymiser.apply(JSON.stringify([method, url, Object.entries(chosen).sort()]));
    const variant = `${key} ${headers.cookie}`;
    if (!own.has(variant)) own.set(variant, { ...exchange, key });
  }
  return { thirdParties, own: [...own.values()] };
}
