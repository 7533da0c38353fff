// Bands to pixels and back.
import { writeFile } from 'node:fs/promises';
import { loadSharp } from '../../system/images.ts';
import { BAND_HEIGHT, type Picture } from './capture.ts';

export const CHANNELS = 3;

export interface Pixels {
  width: number;
  height: number;
  /** Red, green and blue, row by row. */
  data: Buffer;
}

/** A band that a shorter picture lacks has no pixels. */
export async function decode(band: Buffer | undefined): Promise<Pixels> {
  if (!band) return { width: 0, height: 0, data: Buffer.alloc(0) };
  const sharp = await loadSharp();
  const { data, info } = await sharp(band)
    .removeAlpha()
    .raw()
    .toBuffer({ resolveWithObject: true });
  return { width: info.width, height: info.height, data };
}

export async function encode({ width, height, data }: Pixels): Promise<Buffer> {
  const sharp = await loadSharp();
  return sharp(data, { raw: { width, height, channels: CHANNELS } })
    .png()
    .toBuffer();
}

export async function savePicture(path: string, { width, height, bands }: Picture): Promise<void> {
  if (bands.length === 1) return writeFile(path, bands);
  const sharp = await loadSharp();
  const create = { width, height, channels: CHANNELS, background: 'white' } as const;
  await sharp({ create, limitInputPixels: false })
    .composite(bands.map((input, index) => ({ input, left: 0, top: index * BAND_HEIGHT })))
    .removeAlpha()
    .toFile(path);
}

/** Whether it is all one colour. */
export async function isBlank({ bands }: Picture): Promise<boolean> {
  for (const band of bands) {
    const { data } = await decode(band);
    if (!data.subarray(CHANNELS).equals(data.subarray(0, -CHANNELS))) return false;
  }
  return true;
}
