// From the captures of a test's visits to what is stored of them.

import { join } from 'node:path';
import type { Capture, Picture } from '../../browser/visreg/capture.ts';
import {
  type Captures,
  type Difference,
  differenceOf,
  elementUnder,
} from '../../browser/visreg/difference.ts';
import { fingerprintOf, pixelHashes } from '../../browser/visreg/fingerprint.ts';
import { coveredShare, differencePicture, isIdentical } from '../../browser/visreg/pixels.ts';
import { isBlank, savePicture } from '../../browser/visreg/png.ts';
import type { VisregOptions } from '../../config/check-settings.ts';
import { SIDES, type SideName } from '../../config/sides.ts';
import type { Failure } from '../../sampling/sample.ts';
import type { Masker } from '../../system/secrets.ts';
import type { StoredShot } from '../../verdict/checks/record.ts';
import { type Breakdown, breakdownOf } from '../../verdict/load-failures.ts';
import type { Sighting } from './examine.ts';

const LISTED_REGIONS = 20;
const LISTED_MASKS = 200;
const TOP_STRIP = 4;

export interface ComparedShots {
  differences: { selector: string; difference: Difference }[];
  newSelectors: string[];
  breakdown?: Breakdown;
}

export async function compareShots(
  sightings: Sighting[],
  options: VisregOptions,
): Promise<ComparedShots> {
  const compared: ComparedShots = { differences: [], newSelectors: [] };
  for (const [index, selector] of options.selectors.entries()) {
    const on = (side: SideName) =>
      sightings
        .filter((each) => each.side === side && each.captures)
        .map(({ captures }) => captures?.[index]);
    const baselines = on('baseline').filter((capture) => capture != null);
    const candidates = on('candidate');
    const missing = emptyCapture(selector, 'matches nothing visible');
    if (!areCaptures(candidates)) {
      const baseline = baselines.length === 0 ? missing : undefined;
      compared.breakdown ??= breakdownOf({ baseline, candidate: missing }, true);
    } else if (!areCaptures(baselines)) compared.newSelectors.push(selector);
    else {
      const difference = await differenceOf(baselines, candidates, options.colorTolerance);
      compared.differences.push({ selector, difference });
      if (await showsNothing(selector, difference)) {
        const blank = emptyCapture(selector, 'captures an empty area');
        compared.breakdown ??= breakdownOf({ baseline: blank, candidate: blank }, true);
      }
    }
  }
  return compared;
}

export function doCapturesVary([first, ...others]: Sighting[]): boolean {
  return others.some(({ captures }) =>
    captures?.some((capture, index) => {
      const original = first?.captures?.[index];
      return !capture || !original || !isIdentical(original, capture);
    }),
  );
}

const areCaptures = (captures: (Capture | null | undefined)[]): captures is Captures =>
  captures.length > 0 && captures.every(Boolean);

/** A blank document is the load's to report, which spares decoding every page. */
async function showsNothing(selector: string, { regions, before }: Difference): Promise<boolean> {
  return selector !== 'document' && regions.length === 0 && isBlank(before);
}

function emptyCapture(selector: string, fault: string): Failure {
  return {
    code: 'EMPTY_CAPTURE',
    message: `The selector ${selector} ${fault}, so nothing was compared there.`,
    nextStep: 'Correct `visreg.selectors`, or have the scenario wait for the content.',
  };
}

/** Writes equal pictures once. Gives its path within the run's folder. */
export type Album = (name: string, picture: Picture) => Promise<string>;

export function albumIn(runDir: string, folder: string): Album {
  const saved = new Map<Picture, string>();
  return async (name, picture) => {
    const [, twin] = [...saved].find(([each]) => isIdentical(each, picture)) ?? [];
    if (twin) return twin;
    const path = `${folder}/${name}.png`;
    await savePicture(join(runDir, path), picture);
    saved.set(picture, path);
    return path;
  };
}

export async function storeShot(
  { selector, difference }: ComparedShots['differences'][number],
  sightings: Sighting[],
  save: Album,
  mask: Masker,
): Promise<StoredShot> {
  const { before, after, regions, masks, rules, changedShare, variesOnCandidate } = difference;
  const [baseline, candidate] = SIDES.map(
    (side) => sightings.find((each) => each.side === side && each.appearance)?.appearance,
  );
  const noise = masks.filter(({ reason }) => reason === 'noise').map(({ box }) => box);
  const sizeOf = ({ width, height }: Picture) => ({ width, height });
  const isMarked = regions.length > 0 || masks.length > 0;
  const candidateImage = await save('candidate', after);
  return {
    selector,
    changedShare,
    maskedShare: coveredShare(before, after, noise),
    size: { baseline: sizeOf(before), candidate: sizeOf(after) },
    images: {
      baseline: await save('baseline', before),
      candidate: candidateImage,
      ...(isMarked && {
        difference: await save('difference', await differencePicture(before, after, rules)),
      }),
    },
    regions: regions.slice(0, LISTED_REGIONS).map(({ box, pixels }) => {
      // Where a page grows or shrinks, all that follows moves, and the cause is at the top.
      const hasMoved = before.height !== after.height && box.height > TOP_STRIP;
      const telling = hasMoved ? { ...box, height: TOP_STRIP } : box;
      const under = elementUnder(telling, (after.height < before.height ? before : after).drawn);
      return { box, pixels, element: mask(under?.element ?? '') };
    }),
    regionCount: regions.length,
    masked: masks.slice(0, LISTED_MASKS).map((each) => ({ ...each, element: mask(each.element) })),
    variesOnCandidate,
    isCutOff: before.isCutOff || after.isCutOff,
    ...(regions.length > 0 && {
      fingerprint: fingerprintOf(difference, baseline && candidate && { baseline, candidate }),
      pixels: pixelHashes(difference),
    }),
  };
}
