// Runs our scripts in a page's frames, in a world of their own: pages overwrite globals, forbid
// scripts by policy, and may bring their own copy of axe.
import type { CDPSession, Page } from 'playwright-core';

export interface World {
  cdp: CDPSession;
  frameId: string;
  /** The value of an expression, awaited. */
  evaluate<T>(expression: string): Promise<T>;
  /** The world in the frame element that this expression gives, if that has a document. */
  enter(expression: string): Promise<World | undefined>;
}

/** The world of the page's present document. It lasts until the page navigates or closes. */
export async function topWorld(page: Page): Promise<World> {
  const context = page.context();
  const cdp = await context.newCDPSession(page);
  // Only a frame that runs in another process has a session of its own.
  const children = page.frames().filter((frame) => frame.parentFrame());
  const remote = new Map<string, CDPSession>();
  await Promise.allSettled(
    children.map(async (frame) => {
      const session = await context.newCDPSession(frame);
      const { targetInfo } = await session.send('Target.getTargetInfo');
      remote.set(targetInfo.targetId, session);
    }),
  );
  const { frameTree } = await cdp.send('Page.getFrameTree');
  return worldIn(cdp, frameTree.frame.id, remote);
}

async function worldIn(
  cdp: CDPSession,
  frameId: string,
  remote: Map<string, CDPSession>,
): Promise<World> {
  const world = { frameId, worldName: 'cwv-harness-checks' };
  const { executionContextId: contextId } = await cdp.send('Page.createIsolatedWorld', world);

  async function run(expression: string, returnByValue: boolean) {
    const request = { expression, contextId, returnByValue, awaitPromise: true };
    const { result, exceptionDetails } = await cdp.send('Runtime.evaluate', request);
    if (!exceptionDetails) return result;
    throw new Error(exceptionDetails.exception?.description ?? exceptionDetails.text);
  }
  return {
    cdp,
    frameId,
    evaluate: async (expression) => (await run(expression, true)).value,
    async enter(expression) {
      const { objectId } = await run(expression, false);
      const inner = objectId && (await cdp.send('DOM.describeNode', { objectId })).node.frameId;
      return inner ? worldIn(remote.get(inner) ?? cdp, inner, remote) : undefined;
    },
  };
}
