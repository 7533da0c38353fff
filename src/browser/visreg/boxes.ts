import type { Box } from '../../config/page-findings.ts';

export const areaOf = ({ width, height }: Box) => width * height;

/** The part that two boxes share. It has no area if they are apart. */
export function overlapOf(a: Box, b: Box): Box {
  const [x, y] = [Math.max(a.x, b.x), Math.max(a.y, b.y)];
  const width = Math.max(0, Math.min(a.x + a.width, b.x + b.width) - x);
  return { x, y, width, height: Math.max(0, Math.min(a.y + a.height, b.y + b.height) - y) };
}

export const touches = (a: Box, b: Box) => areaOf(overlapOf(a, b)) > 0;

/** Nearly all is enough, as glyphs and outlines reach a little beyond their element. */
export const holds = (outer: Box, inner: Box) =>
  areaOf(overlapOf(outer, inner)) >= 0.8 * areaOf(inner);

export function around(a: Box, b: Box): Box {
  const [x, y] = [Math.min(a.x, b.x), Math.min(a.y, b.y)];
  const width = Math.max(a.x + a.width, b.x + b.width) - x;
  return { x, y, width, height: Math.max(a.y + a.height, b.y + b.height) - y };
}

export function padded({ x, y, width, height }: Box, by: number): Box {
  return { x: x - by, y: y - by, width: width + 2 * by, height: height + 2 * by };
}

export const moved = (box: Box, right: number, down: number): Box => ({
  ...box,
  x: box.x + right,
  y: box.y + down,
});

/** Those that show in `area`, with boxes measured from its corner. */
export function seenIn<Item extends { box: Box }>(area: Box, items: readonly Item[]): Item[] {
  return items
    .filter(({ box }) => touches(area, box))
    .map((item) => ({ ...item, box: moved(item.box, -area.x, -area.y) }));
}
