// A visual change: the baseline and the candidate under one slider, with the changed regions.
import type { Shot } from '../../verdict/checks/fields.ts';
import { countOf } from '../format.ts';
import { type Content, html, type Markup } from '../html/markup.ts';
import {
  areasAround,
  type Box,
  beginsIn,
  cutout,
  layer,
  outline,
  type Pictures,
  pin,
} from './cutout.ts';
import { percent, type Side } from './time-axis.ts';
import { section } from './wording.ts';

const MOST_SLIDERS = 3;
const MOST_LISTED = 8;

export async function visualSection(
  shot: Shot,
  screenHeight: number,
  pictures?: Pictures,
): Promise<Content> {
  if (shot.status === 'same') return undefined;
  const { baseline, candidate } = shot.size;
  const size = {
    width: Math.max(baseline.width, candidate.width),
    height: Math.max(baseline.height, candidate.height),
  };
  const boxes = shot.regions.map(({ box }) => box);
  const areas = areasAround(boxes, size, screenHeight, MOST_SLIDERS);
  const sliders: Content[] = [];
  for (const area of areas) sliders.push(pictures && (await slider(shot, area, pictures)));
  const items = shot.regions.slice(0, MOST_LISTED).map(
    (
      { box, element },
      index,
    ) => html`<li>${pin(index + 1)}${element && html`<code>${element}</code>`}
<small class="muted">${box.width} × ${box.height} px, ${box.y} px down</small></li>`,
  );
  const more = shot.regionCount - items.length;
  const list = html`<ul class="items">${items}${more > 0 && html`<li class="muted">and ${countOf(more, 'smaller region')}</li>`}</ul>`;
  const title = shot.status === 'accepted' ? 'Accepted visual change' : 'Visual change';
  const scope = shot.selector === 'document' ? undefined : shot.selector;
  return section(title, html`<div class="evidence">${sliders}${list}</div>`, scope);
}

async function slider(shot: Shot, area: Box, pictures: Pictures): Promise<Markup> {
  const layerOf = (side: Side) =>
    layer(pictures, shot.images[side], area, `The ${side}, from ${area.y} px down`);
  const layers = [await layerOf('candidate'), await layerOf('baseline')];
  // It starts in the middle of the largest change, so that both versions of that are in view.
  const { x, width } = shot.regions.find(({ box }) => beginsIn(area, box))?.box ?? area;
  const split = percent(x + width / 2, area.width);
  const caption = html`<span class="swatch baseline">baseline</span><span class="swatch candidate">candidate</span>`;
  return cutout(
    area,
    caption,
    html`<div class="slider" style="--split:${split}">${layers}
${shot.masked.map(({ box }) => outline(area, box))}${shot.regions.map(({ box }, index) => outline(area, box, index + 1))}
<span class="handle"></span><input type="range" aria-label="How much of the baseline to show, in percent" value="${Math.round(Number.parseFloat(split))}"></div>`,
  );
}
