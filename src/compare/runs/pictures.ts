// How a report gets at a run's pictures: as files beside it, or copied into it.

import { readFile } from 'node:fs/promises';
import { isAbsolute, join, relative, resolve } from 'node:path';
import { fileLink } from '../../report/html/markup.ts';
import type { Box, Pictures, Size } from '../../report/site/cutout.ts';
import { collectGarbageIfDue } from '../../system/garbage.ts';
import { loadSharp } from '../../system/images.ts';

/** With its text, a report then stays under the 25 MB that mail and most trackers accept. */
const MOST_EMBEDDED_CHARACTERS = 12e6;
/** Reading and encoding this many takes a second or two. */
const MOST_PIXELS = 120e6;
/** To encode a pixel costs about as much as to read this many. */
const ENCODING_WEIGHT = 4;
const LONGEST_EDGE_PX = 1400;

async function openImage(dir: string, file: string) {
  const sharp = await loadSharp();
  return sharp(within(dir, file), { limitInputPixels: false });
}

/** A stored run may have come from elsewhere, and must not bring other files into a report. */
function within(dir: string, file: string): string {
  const path = relative(dir, resolve(dir, file));
  if (path.startsWith('..') || isAbsolute(path)) throw new Error(`${file} is not in the run.`);
  return join(dir, path);
}

const orNothing = <T>(work: () => Promise<T>) => work().catch(() => undefined);

export function linkedPictures(dir: string): Pictures {
  const sizes = new Map<string, Promise<Size | undefined>>();
  const readSize = async (file: string) => {
    const { width, height } = await (await openImage(dir, file)).metadata();
    return { width, height };
  };
  const sizeOf = (file: string) => {
    if (!sizes.has(file))
      sizes.set(
        file,
        orNothing(() => readSize(file)),
      );
    return Promise.resolve(sizes.get(file));
  };
  return {
    sizeOf,
    frame: async (file) => fileLink(file),
    async part(file) {
      const size = await sizeOf(file);
      return size && { src: fileLink(file), box: { x: 0, y: 0, ...size } };
    },
  };
}

/** Once it `isSpent`, asking for more would make the report too large, or too slow to write. */
export function embeddedPictures(
  dir: string,
  { sizeOf }: Pictures,
): Pictures & { isSpent(): boolean } {
  const spent = { characters: 0, pixels: 0 };
  const embed = (webp: Buffer) => {
    const src = `data:image/webp;base64,${webp.toString('base64')}`;
    spent.characters += src.length;
    return src;
  };
  async function part(file: string, { y, height }: Box) {
    const size = await sizeOf(file);
    if (!size || y >= size.height) return undefined;
    const box = { x: 0, y, width: size.width, height: Math.min(height, size.height - y) };
    // A PNG can only be read from its top.
    spent.pixels += box.width * (y + (1 + ENCODING_WEIGHT) * box.height);
    const webp = await (await openImage(dir, file))
      .extract({ left: 0, top: y, width: box.width, height: box.height })
      .resize(LONGEST_EDGE_PX, LONGEST_EDGE_PX, { fit: 'inside', withoutEnlargement: true })
      .webp({ quality: 80, effort: 0 })
      .toBuffer();
    collectGarbageIfDue();
    return { src: embed(webp), box };
  }
  return {
    sizeOf,
    frame: (file) => orNothing(async () => embed(await readFile(within(dir, file)))),
    part: (file, area) => orNothing(() => part(file, area)),
    isSpent: () => spent.characters > MOST_EMBEDDED_CHARACTERS || spent.pixels > MOST_PIXELS,
  };
}
