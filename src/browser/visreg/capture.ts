// Screenshots of a settled page, with what is needed to say what a pixel belongs to.
import type { Page } from 'playwright-core';
import type { VisregOptions } from '../../config/check-settings.ts';
import type { Box } from '../../config/page-findings.ts';
import { areaOf, around, moved, overlapOf, seenIn } from './boxes.ts';
import type { Drawn } from './drawn.ts';
import { TALLEST_PAGE } from './settle.ts';
import type { Viewer } from './viewer.ts';

/** Chromium repeats or drops what lies beyond its largest texture, and bands keep memory flat. */
export const BAND_HEIGHT = 4096;
const LIMITS = { x: 0, y: 0, width: 7680, height: TALLEST_PAGE };
const MASK_COLOR = '#8a94a6';

export interface Picture {
  width: number;
  height: number;
  /** PNGs in CSS pixels, from the top down. */
  bands: Buffer[];
}

export interface Capture extends Picture {
  /** Where it lies in the document. The boxes below are measured from its corner. */
  area: Box;
  isCutOff: boolean;
  drawn: Drawn[];
  masks: { box: Box; element: string }[];
}

/** One capture for each selector; null for a selector that matches nothing visible. */
export async function capturePage(
  page: Page,
  viewer: Viewer,
  { selectors, masks }: Pick<VisregOptions, 'selectors' | 'masks'>,
): Promise<(Capture | null)[]> {
  const areas = await viewer.call('areas');
  const boxesOf = async (selector: string) => {
    const matches = await page.locator(selector).filter({ visible: true }).all();
    const boxes = await Promise.all(matches.map((match) => match.boundingBox()));
    const { x, y } = areas.viewport;
    return boxes.flatMap((box) => (box ? inWholePixels(moved(box, x, y)) : []));
  };
  const drawn = await viewer.call('listDrawn');
  const masked = [];
  for (const element of masks) {
    for (const box of await boxesOf(element)) masked.push({ box, element });
  }

  const captures = [];
  for (const selector of selectors) {
    const isArea = selector === 'document' || selector === 'viewport';
    const [first, ...rest] = isArea ? [areas[selector]] : await boxesOf(selector);
    const wanted = first && overlapOf(inWholePixels(rest.reduce(around, first)), areas.document);
    const area = wanted && overlapOf(wanted, moved(LIMITS, wanted.x, wanted.y));
    if (!wanted || !area || areaOf(area) === 0) captures.push(null);
    else {
      captures.push({
        ...(await photograph(page, area, masks)),
        area,
        isCutOff: areaOf(area) < areaOf(wanted),
        drawn: seenIn(area, drawn),
        masks: seenIn(area, masked),
      });
    }
  }
  return captures;
}

function inWholePixels({ x, y, width, height }: Box): Box {
  return { x: Math.floor(x), y: Math.floor(y), width: Math.ceil(width), height: Math.ceil(height) };
}

async function photograph(page: Page, area: Box, masks: string[]): Promise<Picture> {
  const bands = [];
  for (let top = 0; top < area.height; top += BAND_HEIGHT) {
    const band = await page.screenshot({
      fullPage: true,
      clip: { ...moved(area, 0, top), height: Math.min(BAND_HEIGHT, area.height - top) },
      scale: 'css',
      animations: 'disabled',
      mask: masks.map((selector) => page.locator(selector)),
      maskColor: MASK_COLOR,
    });
    bands.push(band);
  }
  // Read from the PNGs' headers: scaling to CSS pixels can round a size by one.
  const width = Math.max(...bands.map((band) => band.readUInt32BE(16)));
  const height = (bands.length - 1) * BAND_HEIGHT + (bands.at(-1)?.readUInt32BE(20) ?? 0);
  return { width, height, bands };
}
