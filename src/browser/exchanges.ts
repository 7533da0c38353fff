// Every request of a visit as it went out, those of its frames and workers included.
import type { BrowserContext, Request } from 'playwright-core';

export interface Exchange {
  method: string;
  url: string;
  /** As Playwright names it: document, script, image, ping and so on. */
  type: string;
  /** Those that the page chose, without the cookies and the like that the browser adds. */
  ownHeaders: Record<string, string>;
  /** All that were sent. The same as `ownHeaders` until there is an answer. */
  headers: Record<string, string>;
  status?: number;
}

/** Starts recording. What it returns gives the requests so far, less those that we blocked. */
export function recordExchanges(context: BrowserContext): () => Promise<Exchange[]> {
  const statuses = new Map<Request, number | undefined>();
  context.on('request', (request) => statuses.set(request, undefined));
  context.on('response', (response) => statuses.set(response.request(), response.status()));
  const wasSent = (request: Request) =>
    request.url().startsWith('http') &&
    !/^inspector$|BLOCKED_BY_CLIENT/.test(request.failure()?.errorText ?? '');
  const describe = async (request: Request, status?: number): Promise<Exchange> => ({
    method: request.method(),
    url: request.url(),
    type: request.resourceType(),
    ownHeaders: request.headers(),
    headers: status ? await request.allHeaders() : request.headers(),
    status,
  });
  return () =>
    Promise.all([...statuses].filter(([each]) => wasSent(each)).map((each) => describe(...each)));
}
