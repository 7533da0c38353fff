// What varies on the baseline is noise. Whatever else differs, in any capture of the candidate,
// is a change.
import type { Box } from '../../config/page-findings.ts';
import { areaOf, holds, padded, touches } from './boxes.ts';
import type { Capture } from './capture.ts';
import type { Drawn } from './drawn.ts';
import { changedRegions, type DiffRules, isIdentical, type Region } from './pixels.ts';

/** For the edges of glyphs, and for an element that sits between pixels. */
const MASK_MARGIN = 2;
/** An element up to this size that moves is masked whole: a spinner, a pulsing dot. */
const SMALL_ELEMENT = 64 * 64;

/** Rows of a list can land on one another's places, and one thing that bounces pushes nothing. */
const MOSTLY = 0.6;
const FEWEST_PUSHED = 3;

export type Captures = [Capture, ...Capture[]];

interface Mask {
  box: Box;
  element: string;
  reason: 'noise' | 'configured';
}

export interface Difference {
  before: Capture;
  /** The candidate's capture that differs most. */
  after: Capture;
  regions: Region[];
  changedShare: number;
  masks: Mask[];
  rules: DiffRules;
  variesOnCandidate: boolean;
}

export async function differenceOf(
  baselines: Captures,
  candidates: Captures,
  colorTolerance: number,
): Promise<Difference> {
  const [before] = baselines;
  const configured = [...baselines, ...candidates].flatMap(({ masks }) =>
    masks.map((mask) => maskOver(mask, 'configured')),
  );
  const rulesWith = (masks: Mask[]) => ({ colorTolerance, masks: masks.map(({ box }) => box) });
  const noise = await noiseIn(baselines, candidates, rulesWith(configured));
  const masks = withoutNested([...configured, ...noise]);
  const rules = rulesWith(masks);

  let worst = { after: candidates[0], regions: [] as Region[], changedShare: 0 };
  const counts = new Set<number>();
  for (const after of distinct(candidates)) {
    const regions = await changedRegions(before, after, rules);
    const pixels = regions.reduce((sum, region) => sum + region.pixels, 0);
    const all = Math.max(before.width, after.width) * Math.max(before.height, after.height);
    if (pixels / all > worst.changedShare) worst = { after, regions, changedShare: pixels / all };
    counts.add(pixels);
  }
  return { before, ...worst, masks, rules, variesOnCandidate: counts.size > 1 };
}

const distinct = (captures: Capture[]) =>
  captures.filter((one, index) => captures.findIndex((each) => isIdentical(each, one)) === index);

function maskOver({ box, element }: Omit<Mask, 'reason'>, reason: Mask['reason']): Mask {
  return { box: padded(box, MASK_MARGIN), element, reason };
}

/** Two readings of a clock differ in one digit and a third in another, so elements are masked whole. */
async function noiseIn(baselines: Captures, candidates: Captures, rules: DiffRules) {
  const [first] = baselines;
  const varying = new Set<Drawn>();
  const noise: Mask[] = [];
  for (const other of distinct(baselines).slice(1)) {
    const drawn = [...first.drawn, ...other.drawn];
    const pusher = pushesTheRest(first, other);
    if (pusher) {
      const { y } = pusher.box;
      const height = Math.max(...[...baselines, ...candidates].map((each) => each.height)) - y;
      const box = { x: 0, y, width: first.width, height };
      noise.push(maskOver({ box, element: `${pusher.element} and all below it` }, 'noise'));
    }
    for (const { box } of await changedRegions(first, other, rules)) {
      const under = elementUnder(box, drawn);
      const isWhole =
        under && (under.isContent || areaOf(under.box) <= Math.max(SMALL_ELEMENT, 2 * areaOf(box)));
      const parts = drawn.filter((each) => each.isContent && touches(each.box, box));
      // Not a picture that merely lies behind it.
      const beside = parts.filter((each) => !holds(each.box, box));
      for (const each of isWhole ? [under] : beside) varying.add(each);
      noise.push(maskOver({ box, element: under?.element ?? '' }, 'noise'));
    }
  }
  // The same line of text may come out wider on the candidate.
  const lineOf = ({ element, box }: Drawn) => `${element} ${box.y} ${box.height}`;
  const lines = new Map([...varying].map((each) => [lineOf(each), each.box]));
  const twins = candidates
    .flatMap(({ drawn }) => (lines.size > 0 ? drawn : []))
    .filter((each) => {
      const twin = each.isContent && lines.get(lineOf(each));
      return twin && touches(twin, each.box);
    });
  return [...[...varying, ...twins].map((each) => maskOver(each, 'noise')), ...noise];
}

/** An element whose height varies: on another load, what follows it could be anywhere. */
function pushesTheRest(first: Capture, other: Capture): Drawn | undefined {
  const placeOf = ({ element, box }: Drawn) => `${element} ${box.y}`;
  const places = new Set(other.drawn.map(placeOf));
  const downwards = first.drawn.toSorted((a, b) => a.box.y - b.box.y);
  const hasMoved = downwards.map((each) => !places.has(placeOf(each)));
  let movedBelow = hasMoved.filter(Boolean).length;
  for (const [index, moved] of hasMoved.entries()) {
    if (!moved) continue;
    const isMost = movedBelow >= MOSTLY * (downwards.length - index);
    if (isMost && movedBelow >= FEWEST_PUSHED) return downwards[Math.max(0, index - 1)];
    movedBelow--;
  }
  return first.height === other.height ? undefined : downwards.at(-1);
}

function withoutNested(masks: Mask[]): Mask[] {
  const covers = ({ box: a }: Mask, { box: b }: Mask) =>
    a.x <= b.x && a.y <= b.y && a.x + a.width >= b.x + b.width && a.y + a.height >= b.y + b.height;
  const kept: Mask[] = [];
  for (const mask of masks.toSorted((a, b) => areaOf(b.box) - areaOf(a.box))) {
    if (!kept.some((larger) => covers(larger, mask))) kept.push(mask);
  }
  return kept;
}

/** The smallest element that holds the box; of equals, the innermost. */
export function elementUnder(box: Box, drawn: readonly Drawn[]): Drawn | undefined {
  let under: Drawn | undefined;
  for (const each of drawn) {
    const margin = under ? areaOf(under.box) - areaOf(each.box) : 1;
    const isCloser = margin > 0 || (margin === 0 && (each.isContent || !under?.isContent));
    if (isCloser && holds(each.box, box)) under = each;
  }
  return under;
}
