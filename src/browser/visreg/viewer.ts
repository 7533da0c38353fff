// Our end of the viewer, in a page and in each of its frames.
import type { Page } from 'playwright-core';
import type { Box } from '../../config/page-findings.ts';
import { readBundle } from '../../system/paths.ts';
import { topWorld, type World } from '../worlds.ts';
import type { ViewerCalls } from './viewer.bundle.ts';

export interface Viewer {
  world: World;
  call<Name extends keyof ViewerCalls>(
    name: Name,
    ...args: Parameters<ViewerCalls[Name]>
  ): Promise<Awaited<ReturnType<ViewerCalls[Name]>>>;
}

export async function openViewer(page: Page): Promise<Viewer> {
  return viewerIn(await topWorld(page));
}

async function viewerIn(world: World): Promise<Viewer> {
  await world.evaluate(readBundle('viewer'));
  return {
    world,
    call: (name, ...args) => world.evaluate(`cwvViewer.${name}(...${JSON.stringify(args)})`),
  };
}

/** Works on a document, then on each frame in it, with the box of the outermost frame. */
export async function inEachFrame(
  viewer: Viewer,
  work: (viewer: Viewer, frame?: Box) => Promise<unknown>,
  frame?: Box,
): Promise<void> {
  await work(viewer, frame);
  const visits = (await viewer.call('frameBoxes')).map(async (box, index) => {
    const world = await viewer.world.enter(`cwvViewer.frames()[${index}]`);
    if (world) await inEachFrame(await viewerIn(world), work, frame ?? box);
  });
  // Adverts come and go. A frame that could not be stilled shows in the screenshots.
  await Promise.allSettled(visits);
}
