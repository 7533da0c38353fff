import type { CDPSession } from 'playwright-core';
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

export async function attachLooker(cdp: CDPSession) {
  const { frameTree } = await cdp.send('Page.getFrameTree');
  const world = await cdp.send('Page.createIsolatedWorld', { frameId: frameTree.frame.id });
  const evaluate = async (expression: string) => {
    const request = { expression, contextId: world.executionContextId, returnByValue: true };
    const { result, exceptionDetails } = await cdp.send('Runtime.evaluate', request);
    if (exceptionDetails) throw new Error(exceptionDetails.exception?.description);
    return result.value;
  };
  await evaluate(readBundle('look'));
  return <Name extends keyof Looker>(
    name: Name,
    ...args: Parameters<Looker[Name]>
  ): Promise<ReturnType<Looker[Name]>> => evaluate(`cwvLook.${name}(${args.join()})`);
}
