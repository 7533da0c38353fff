// Which pixels differ, gathered into regions. Perceptual differs forgive a slight change of colour
// and whatever looks like anti-aliasing; one browser draws one page exactly, so we need not.

import type { Box } from '../../config/page-findings.ts';
import { collectGarbageIfDue } from '../../system/garbage.ts';
import { around, moved, overlapOf } from './boxes.ts';
import { BAND_HEIGHT, type Picture } from './capture.ts';
import { CHANNELS, decode, encode, type Pixels } from './png.ts';

/** Changes in squares of this size that touch are one region, so a word is not cut into letters. */
const CELL = 12;
/** Redrawing a layer can move a few edge pixels by a few shades. One more full stop weighs more. */
const FAINTEST_REGION = 128;
const UNMATCHED = 255;

export interface Region {
  box: Box;
  pixels: number;
  /** The sum of its pixels' differences. */
  weight: number;
}

export interface DiffRules {
  colorTolerance: number;
  masks: readonly Box[];
}

export const isIdentical = (a: Picture, b: Picture) =>
  a.bands.length === b.bands.length && a.bands.every((band, n) => b.bands[n]?.equals(band));

/** Largest first. A pixel that only one picture has is a changed one. */
export async function changedRegions(a: Picture, b: Picture, rules: DiffRules): Promise<Region[]> {
  const cells = new Map<number, Region>();
  const columns = Math.ceil(Math.max(a.width, b.width) / CELL) + 1;
  for (const band of bandsOf(a, b)) {
    const [before, after] = [a.bands[band.index], b.bands[band.index]];
    if (before && after?.equals(before)) continue;
    collectGarbageIfDue();
    const changes = await changesIn(band.box, decode(before), decode(after), rules);
    for (let top = 0; top < band.box.height; top++) {
      const row = Math.floor((band.box.y + top) / CELL) * columns;
      for (let left = 0; left < band.box.width; left += CELL) {
        const run = runAt(changes, band.box, left, top);
        if (!run) continue;
        const key = row + left / CELL;
        const cell = cells.get(key);
        cells.set(key, cell ? joined(cell, run) : run);
      }
    }
  }
  return gathered(cells, columns)
    .filter(({ weight }) => weight >= FAINTEST_REGION)
    .sort((one, other) => other.pixels - one.pixels);
}

function bandsOf(a: Picture, b: Picture): { index: number; box: Box }[] {
  const [width, height] = [Math.max(a.width, b.width), Math.max(a.height, b.height)];
  return Array.from({ length: Math.ceil(height / BAND_HEIGHT) }, (_, index) => {
    const y = index * BAND_HEIGHT;
    return { index, box: { x: 0, y, width, height: Math.min(BAND_HEIGHT, height - y) } };
  });
}

/** For each pixel of a band, its largest difference in a channel; 0 if tolerated or masked. */
async function changesIn(
  band: Box,
  before: Pixels | Promise<Pixels>,
  after: Pixels | Promise<Pixels>,
  { colorTolerance, masks }: DiffRules,
): Promise<Uint8Array> {
  const [a, b] = await Promise.all([before, after]);
  const changes = new Uint8Array(band.width * band.height);
  for (let y = 0; y < band.height; y++) {
    const [rowA, rowB] = [rowOf(a, y), rowOf(b, y)];
    if (rowA.equals(rowB)) continue;
    const start = y * band.width;
    const shared = Math.min(rowA.length, rowB.length);
    for (let at = 0; at < shared; at += CHANNELS) {
      const change = Math.max(
        gap(rowA, rowB, at),
        gap(rowA, rowB, at + 1),
        gap(rowA, rowB, at + 2),
      );
      if (change > colorTolerance) changes[start + at / CHANNELS] = change;
    }
    const longest = Math.max(rowA.length, rowB.length);
    changes.fill(UNMATCHED, start + shared / CHANNELS, start + longest / CHANNELS);
  }
  return fillBoxes(changes, band, masks, 0);
}

const gap = (a: Buffer, b: Buffer, at: number) => Math.abs((a[at] ?? 0) - (b[at] ?? 0));

const rowOf = ({ data, width }: Pixels, y: number) =>
  data.subarray(y * width * CHANNELS, (y + 1) * width * CHANNELS);

function fillBoxes(plane: Uint8Array, band: Box, boxes: readonly Box[], value: number) {
  for (const box of boxes) {
    const { x, y, width, height } = moved(overlapOf(box, band), 0, -band.y);
    for (let row = y; row < y + height; row++) {
      plane.fill(value, row * band.width + x, row * band.width + x + width);
    }
  }
  return plane;
}

/** The changes in one row of one cell. */
function runAt(changes: Uint8Array, band: Box, left: number, top: number): Region | undefined {
  let first = -1;
  let last = 0;
  let pixels = 0;
  let weight = 0;
  for (let x = left; x < Math.min(left + CELL, band.width); x++) {
    const change = changes[top * band.width + x];
    if (!change) continue;
    if (first < 0) first = x;
    last = x;
    pixels++;
    weight += change;
  }
  if (pixels === 0) return undefined;
  return { box: { x: first, y: band.y + top, width: last - first + 1, height: 1 }, pixels, weight };
}

function joined(a: Region, b: Region): Region {
  return { box: around(a.box, b.box), pixels: a.pixels + b.pixels, weight: a.weight + b.weight };
}

/** Joins the cells that touch, and empties the map. The last column has none, so rows never meet. */
function gathered(cells: Map<number, Region>, columns: number): Region[] {
  const steps = [-columns, 0, columns].flatMap((row) => [row - 1, row, row + 1]);
  const regions = [];
  for (let [start, region] of cells) {
    cells.delete(start);
    const reached = [start];
    for (const key of reached) {
      for (const step of steps) {
        const neighbour = cells.get(key + step);
        if (!neighbour) continue;
        cells.delete(key + step);
        reached.push(key + step);
        region = joined(region, neighbour);
      }
    }
    regions.push(region);
  }
  return regions;
}

/** The share of the larger picture that these boxes cover. */
export function coveredShare(a: Picture, b: Picture, boxes: readonly Box[]): number {
  if (boxes.length === 0) return 0;
  let covered = 0;
  let all = 0;
  for (const { box } of bandsOf(a, b)) {
    const plane = fillBoxes(new Uint8Array(box.width * box.height), box, boxes, 1);
    covered += plane.reduce((sum, value) => sum + value, 0);
    all += plane.length;
  }
  return covered / all;
}

const RED = [224, 16, 48] as const;
const BLUE = [64, 128, 255] as const;

/** The second picture, faded, with changes in red and masks in blue. */
export async function differencePicture(
  a: Picture,
  b: Picture,
  rules: DiffRules,
): Promise<Picture> {
  const bands = [];
  for (const { index, box } of bandsOf(a, b)) {
    collectGarbageIfDue();
    const after = await decode(b.bands[index]);
    const changes = await changesIn(box, decode(a.bands[index]), after, rules);
    const masked = fillBoxes(new Uint8Array(changes.length), box, rules.masks, 1);
    const length = changes.length * CHANNELS;
    // Painted over where it fits: a band is up to 16 MB on a desktop.
    const data = after.data.length === length ? after.data : Buffer.alloc(length);
    for (let y = 0; y < box.height; y++) {
      const row = rowOf(after, y);
      for (let x = 0, at = y * box.width; x < box.width; x++, at++) {
        // Green stands in for brightness.
        const faded = 192 + ((row[x * CHANNELS + 1] ?? 255) >> 2);
        for (let channel = 0; channel < CHANNELS; channel++) {
          const shade = masked[at] ? (faded + (BLUE[channel] ?? 0)) >> 1 : faded;
          data[at * CHANNELS + channel] = changes[at] ? (RED[channel] ?? 0) : shade;
        }
      }
    }
    bands.push(await encode({ ...box, data }));
  }
  return { width: Math.max(a.width, b.width), height: Math.max(a.height, b.height), bands };
}
