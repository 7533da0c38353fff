// Stops the requests that a crawl or a trial must never make, wherever they come from: a
// redirect, a form that submits itself, a click that turns out to save something.
import type { Journey, PageTools } from '../../config/journey.ts';
import { isSameSite } from '../../sites/published/site-files.ts';
import { soundsLikeAction } from './links.ts';

const GRAPHQL_QUERY = /"query"\s*:\s*"(\s|\\n)*(query\b|\{)/;
/** A step that works does so at once, as nothing is throttled. */
const STEP_TIMEOUT_MS = 3000;

export interface Guarded {
  journey: Journey;
  /** Why the first request that was stopped had to be. */
  stopped?: string;
}

export function guarded(journey: Journey): Guarded {
  const { beforeNavigate, steps } = journey;
  let isInSteps = false;
  let onStop = () => {};

  async function guard({ page, context, baseURL }: PageTools): Promise<void> {
    const cdp = await context.newCDPSession(page);
    const { frameTree } = await cdp.send('Page.getFrameTree');
    cdp.on('Fetch.requestPaused', ({ requestId, request, resourceType, frameId }) => {
      const url = new URL(request.url);
      const isDocument = resourceType === 'Document';
      const isPage = isDocument && frameId === frameTree.frame.id;
      const reads =
        /^(GET|HEAD|OPTIONS)$/.test(request.method) || GRAPHQL_QUERY.test(request.postData ?? '');
      // What a page posts as it loads is how it gets its content, and any visit would post it.
      const isOurDoing = isDocument || isInSteps;
      const reason =
        (isPage &&
          !isSameSite(new URL(baseURL), url) &&
          `It leads to another site, ${url.origin}.`) ||
        (isPage && isInSteps && 'It leaves the page.') ||
        (isOurDoing && !reads && `It sends a ${request.method} request.`) ||
        (isOurDoing &&
          soundsLikeAction(url.pathname + url.search) &&
          `It leads to ${url.pathname}.`);
      if (reason && (isPage || isInSteps)) {
        result.stopped ??= reason;
        onStop();
      }
      const answer = reason
        ? cdp.send('Fetch.failRequest', { requestId, errorReason: 'BlockedByClient' })
        : cdp.send('Fetch.continueRequest', { requestId });
      answer.catch(() => {}); // The page has dropped the request meanwhile.
    });
    const types = ['Document', 'XHR', 'Fetch', 'Ping'] as const;
    await cdp.send('Fetch.enable', { patterns: types.map((resourceType) => ({ resourceType })) });
  }

  const result: Guarded = {
    journey: {
      ...journey,
      reset: undefined, // Nothing gets written, so the user's data need not be put back.
      async beforeNavigate(tools) {
        await beforeNavigate?.(tools);
        await guard(tools);
      },
      steps:
        steps &&
        ((tools) => {
          isInSteps = true;
          tools.page.setDefaultTimeout(STEP_TIMEOUT_MS);
          tools.page.setDefaultNavigationTimeout(STEP_TIMEOUT_MS);
          const stop = new Promise<void>((resolve) => {
            onStop = resolve;
          });
          return Promise.race([steps(tools), stop]);
        }),
    },
  };
  return result;
}
