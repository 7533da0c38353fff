// From a page that has loaded to one that is complete and at rest, for screenshots and scans.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Trip } from '../trip.ts';
import type { Visit } from '../visit.ts';
import { inEachFrame, openViewer, type Viewer } from './viewer.ts';

export const TALLEST_PAGE = 65_536;
const TALLEST_WINDOW = 8192;
const REQUEST_WAIT_MS = 10_000;
const POLL_MS = 20;
/** A lazy part may fetch its code, then its data, then its images. */
const REQUEST_CHAIN = 3;
const DRAWN_TYPES = ['Image', 'Font', 'Stylesheet'];
const CALL_TYPES = ['Script', 'Fetch', 'XHR', 'Document'];

/** `showsPanes` lets the window grow until an app's scrolling pane shows all that it holds. */
export async function settlePage({ visit, plan }: Trip, showsPanes: boolean): Promise<Viewer> {
  const startedAt = Date.now();
  const viewer = await openViewer(visit.page);
  const hidden = showsPanes ? await viewer.call('heightHiddenInPane') : 0;
  if (hidden > 0) {
    const { width, height } = plan.viewport;
    await visit.page.setViewportSize({ width, height: Math.min(height + hidden, TALLEST_WINDOW) });
  }
  await inEachFrame(viewer, (frame) => frame.call('loadEverything'));
  // A menu that the scenario has opened may close when it hears the page scroll.
  await viewer.call('scrollThrough', TALLEST_PAGE, plan.journey.steps !== undefined);

  const deadline = Date.now() + REQUEST_WAIT_MS;
  for (let link = 0; link < REQUEST_CHAIN; link++) {
    const quietFrom = Date.now();
    await viewer.call('domQuiet');
    if (!isLoading(visit, startedAt, quietFrom) || Date.now() > deadline) break;
    while (isLoading(visit, startedAt, Infinity) && Date.now() < deadline) await sleep(POLL_MS);
    await viewer.call('loadEverything');
  }
  // Opened anew, to reach the frames that have loaded meanwhile.
  const settled = await openViewer(visit.page);
  await inEachFrame(settled, (frame) => frame.call('holdStill'));
  return settled;
}

/** Whether something to draw, or a call that we set off, is under way or ended after `endedBy`. */
function isLoading({ requests }: Visit, since: number, endedBy: number): boolean {
  return requests.some(({ type, startedAt, endedAt, isRepeat }) => {
    const isOurDoing = CALL_TYPES.includes(type) && startedAt >= since && !isRepeat;
    return (isOurDoing || DRAWN_TYPES.includes(type)) && (endedAt === null || endedAt > endedBy);
  });
}
