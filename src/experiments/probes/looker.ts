import type { Page } from 'playwright-core';
import { topWorld } from '../../browser/worlds.ts';
import { readBundle } from '../../system/paths.ts';
import type { Content } from '../../verdict/gates/evidence.ts';

/** What `look.bundle.ts` can do in a page. */
export interface Looker {
  content(isFirstScreen: boolean): Content;
  /** A point on the screen where a tap should do nothing. */
  quietSpot(): [x: number, y: number] | null;
  /** Scrolls one screen down. False at the end. */
  scrollOn(): boolean;
}

export async function attachLooker(page: Page) {
  const { evaluate } = await topWorld(page);
  await evaluate(readBundle('look'));
  return <Name extends keyof Looker>(
    name: Name,
    ...args: Parameters<Looker[Name]>
  ): Promise<ReturnType<Looker[Name]>> => evaluate(`cwvLook.${name}(${args.join()})`);
}
