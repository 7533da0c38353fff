// Parts of screenshots, with boxes drawn on them. A page can be 20,000 px tall, so a report shows
// only the stretches in which there is something to see.
import type { Shot } from '../../verdict/checks/fields.ts';
import { type Content, html, type Markup } from '../html/markup.ts';

export type Box = Shot['regions'][number]['box'];
export type Size = Pick<Box, 'width' | 'height'>;

/** Where a report gets a run's pictures, given their paths. A file that has gone gives nothing. */
export interface Pictures {
  frame(file: string): Promise<string | undefined>;
  sizeOf(file: string): Promise<Size | undefined>;
  /** An image that has at least this area of the file, and the `box` of the file that it covers. */
  part(file: string, area: Box): Promise<{ src: string; box: Box } | undefined>;
}

const CONTEXT_PX = 120;

/** Stretches of a picture, top to bottom, that show the first of these boxes and those near them. */
export function areasAround(
  boxes: Box[],
  picture: Size,
  screenHeight: number,
  most: number,
): Box[] {
  const areas: Box[] = [];
  let unseen = boxes.filter(({ y, height }) => y < picture.height && y + height > 0);
  for (let [first] = unseen; first && areas.length < most; [first] = unseen) {
    let [top, bottom] = [first.y, first.y + Math.min(first.height, screenHeight)];
    for (const { y, height } of unseen) {
      const [from, to] = [Math.min(top, y), Math.max(bottom, y + height)];
      if (to - from <= screenHeight - CONTEXT_PX) [top, bottom] = [from, to];
    }
    const y = Math.max(0, Math.floor(top - CONTEXT_PX));
    const height = Math.min(picture.height, Math.ceil(bottom + CONTEXT_PX)) - y;
    const area = { x: 0, y, width: picture.width, height };
    areas.push(area);
    unseen = unseen.slice(1).filter((box) => !beginsIn(area, box));
  }
  return areas.sort((a, b) => a.y - b.y);
}

export const beginsIn = (area: Box, { y }: Box): boolean =>
  Math.max(0, y) >= area.y && y < area.y + area.height;

const overlaps = (area: Box, box: Box) =>
  box.y < area.y + area.height && box.y + box.height > area.y;

function placeIn(area: Box, { x, y, width, height }: Box): string {
  const share = (part: number, whole: number) => `${Number(((100 * part) / whole).toFixed(3))}%`;
  return `left:${share(x - area.x, area.width)};top:${share(y - area.y, area.height)};width:${share(width, area.width)};height:${share(height, area.height)}`;
}

export async function layer(pictures: Pictures, file: string, area: Box, alt: string) {
  const part = await pictures.part(file, area);
  const image =
    part &&
    html`<img loading="lazy" alt="${alt}" style="${placeIn(area, part.box)}" src="${part.src}">`;
  return html`<div class="layer">${image}</div>`;
}

/** An outline with its number, or a mask if it has none. */
export function outline(area: Box, box: Box, number?: number): Content {
  // A number sits on its box's corner, unless that would put it off the picture.
  const isAtEdge = box.x < 16 || box.y - area.y < 16;
  const pin = number && html`<b${isAtEdge && html` class="inside"`}>${number}</b>`;
  return (
    overlaps(area, box) &&
    html`<i${!number && html` class="mask"`} aria-hidden="true" style="${placeIn(area, box)}">${pin}</i>`
  );
}

export function cutout(area: Box, caption: Content, content: Content): Markup {
  return html`<figure style="--width:${area.width}px"><figcaption>${caption}</figcaption>
<div class="cutout" style="aspect-ratio:${area.width}/${area.height}">${content}</div></figure>`;
}

export const pin = (number: number): Markup => html`<span class="pin">${number}</span>`;
