// How a page gets at a run's pictures: inside itself, or as files beside it.
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fileLink } from '../report/html/markup.ts';

export interface Pictures {
  /** Nothing if the file has gone. */
  frame(file: string): Promise<string | undefined>;
  isSpent(): boolean;
}

const MOST_EMBEDDED_CHARACTERS = 14e6;

export function linkedPictures(): Pictures {
  return { frame: async (file) => fileLink(file), isSpent: () => false };
}

export function embeddedPictures(dir: string): Pictures {
  let characters = 0;
  const embed = (webp: Buffer) => {
    const src = `data:image/webp;base64,${webp.toString('base64')}`;
    characters += src.length;
    return src;
  };
  return {
    frame: (file) => readFile(join(dir, file)).then(embed, () => undefined),
    isSpent: () => characters > MOST_EMBEDDED_CHARACTERS,
  };
}
