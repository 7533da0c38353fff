// Names a visual change, so that it can be accepted. Another machine draws other pixels, so the
// name comes from what changed in the page's text, styles and images.
import { createHash } from 'node:crypto';
import { holds, seenIn } from './boxes.ts';
import type { Capture } from './capture.ts';
import type { Difference } from './difference.ts';
import type { Look } from './drawn.ts';
import { inEachFrame, type Viewer } from './viewer.ts';

export interface Appearance {
  looks: Look[];
  /** Hashes of its web fonts. */
  fonts: string[];
}

function hashOf(parts: readonly (string | Buffer)[]): string {
  const hash = createHash('sha256');
  for (const part of parts) hash.update(part).update('\0');
  return hash.digest('hex').slice(0, 16);
}

/** Images go by their bytes: their addresses differ between sides, and outlive their content. */
export async function readAppearance(viewer: Viewer): Promise<Appearance> {
  const { cdp, frameId } = viewer.world;
  await cdp.send('Page.enable');
  const { resources } = (await cdp.send('Page.getResourceTree')).frameTree;
  const hashes = new Map<string, string>();
  for (const { url } of resources.filter(({ type }) => type === 'Image' || type === 'Font')) {
    const file = await cdp.send('Page.getResourceContent', { frameId, url }).catch(() => null);
    if (file) hashes.set(url, hashOf([file.content]));
  }
  const named = (url: string) => hashes.get(url) ?? url.replace(/^https?:\/\/[^/]+/, '');
  const looks: Look[] = [];
  await inEachFrame(viewer, async (inner, frame) => {
    for (const look of await inner.call('listLooks')) {
      const style = look.style.replace(/url\("([^"]*)"\)/g, (_, url) => named(url));
      looks.push({ ...look, style, box: frame ?? look.box });
    }
  });
  const fonts = resources.filter(({ type }) => type === 'Font').map(({ url }) => named(url));
  return { looks, fonts };
}

/** The same for the same change on any machine, unless only the pixels show it, as in a canvas. */
export function fingerprintOf(
  { before, after, masks }: Difference,
  appearances: Record<'baseline' | 'candidate', Appearance> | undefined,
): string {
  const ofPixels = () => hashOf([...before.bands, ...after.bands]);
  if (!appearances) return ofPixels();
  const unmasked = (capture: Capture, { looks }: Appearance) =>
    seenIn(capture.area, looks).filter(({ box }) => !capture.masks.some((m) => holds(m.box, box)));
  const baseline = unmasked(before, appearances.baseline);
  const candidate = unmasked(after, appearances.candidate);
  const noise = masks.filter(({ reason }) => reason === 'noise');
  const isNoise = ({ box }: Look) => noise.some((mask) => holds(mask.box, box));

  // The change may have moved what is noise, so it is known by name on the candidate.
  const shapeOf = ({ element, identity }: Look) => `${element} ${identity.replace(/\d+/g, '0')}`;
  const steady = baseline.filter((look) => !isNoise(look));
  const steadyNames = new Set(steady.map(({ element }) => element));
  const noisyNames = new Set(
    baseline
      .filter(isNoise)
      .map((look) => (steadyNames.has(look.element) ? shapeOf(look) : look.element)),
  );
  const isNoisy = (look: Look) => noisyNames.has(look.element) || noisyNames.has(shapeOf(look));
  const kept = (looks: Look[]) => looks.filter((look) => !isNoisy(look));
  const changes = changesBetween(kept(baseline), kept(candidate));
  const fonts = surplus(appearances.baseline.fonts, appearances.candidate.fonts);
  const all = [...changes, ...[...fonts].map(([font, count]) => `${count} ${font}`)];
  return all.length > 0 ? hashOf(all.sort()) : ofPixels();
}

/** These mean something only to the renderer that drew them. */
export function pixelHashes({ before, after, masks, regions }: Difference) {
  if (masks.some(({ reason }) => reason === 'noise')) return undefined;
  return {
    baseline: hashOf(before.bands),
    candidate: hashOf(after.bands),
    regions: hashOf([JSON.stringify(regions)]),
  };
}

/** How many more of each there are after than before, leaving out those that come to none. */
function surplus(before: string[], after: string[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const key of before) counts.set(key, (counts.get(key) ?? 0) - 1);
  for (const key of after) counts.set(key, (counts.get(key) ?? 0) + 1);
  return new Map([...counts].filter(([, count]) => count !== 0));
}

function changesBetween(before: Look[], after: Look[]): string[] {
  const entriesOf = (looks: Look[]) => {
    const texts = looks.map(({ identity }) => identity).filter((each) => each.includes(' '));
    return [
      ...looks.map(({ identity, style }) => `${identity}\n${style}`),
      ...texts.map((text, index) => `${text}\nfollows:${texts[index - 1]}`),
    ];
  };
  // Property by property, since some that did not change, such as `65ch`, depend on the fonts.
  const counts = new Map<string, number>();
  for (const [entry, count] of surplus(entriesOf(before), entriesOf(after))) {
    const [identity = '', ...properties] = entry.split('\n');
    const owner = hashOf([identity]);
    for (const property of properties) {
      const key = `${owner} ${property}`;
      counts.set(key, (counts.get(key) ?? 0) + count);
    }
  }
  return [...counts].filter(([, count]) => count !== 0).map(([key, count]) => `${count} ${key}`);
}
