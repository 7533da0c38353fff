import type { CDPSession } from 'playwright-core';
import { declaredLength, watchResponseSizes } from './response-limit.ts';

/** One request, updated as it goes. Times are epoch milliseconds. */
export interface LoggedRequest {
  url: string;
  method: string;
  type: string;
  initiator?: string;
  /** Whether this is the page itself, as against a frame or a resource. */
  isPage: boolean;
  /** Whether the very same request was made before, as in polling. */
  isRepeat: boolean;
  /** Chromium raises an image's priority once it knows that the image is on screen. */
  priority: string;
  status: number | null;
  bytes: number;
  /** Set once a part of the page is known to be larger than we load. */
  isTooLarge?: boolean;
  startedAt: number;
  firstByteAt: number | null;
  endedAt: number | null;
  error?: string;
}

/** Returns a list that grows as the page makes requests. Each hop of a redirect is one entry. */
export async function logRequests(cdp: CDPSession): Promise<LoggedRequest[]> {
  const log: LoggedRequest[] = [];
  const byId = new Map<string, LoggedRequest>();
  const seen = new Set<string>();
  let pageFrameId: string | undefined;
  let clockOffsetMs = 0;
  const epoch = (seconds: number) => seconds * 1000 + clockOffsetMs;
  const update = (id: string, change: Partial<LoggedRequest>) =>
    Object.assign(byId.get(id) ?? {}, change);

  watchResponseSizes(cdp, (id) => update(id, { isTooLarge: true }));
  cdp.on('Network.requestWillBeSent', (event) => {
    const { requestId, request, redirectResponse, initiator, type = 'Other' } = event;
    clockOffsetMs ||= (event.wallTime - event.timestamp) * 1000;
    pageFrameId ??= event.frameId;
    const startedAt = epoch(event.timestamp);
    if (redirectResponse) {
      const { status, encodedDataLength: bytes } = redirectResponse;
      update(requestId, { status, bytes, firstByteAt: startedAt, endedAt: startedAt });
    }
    if (!request.url.startsWith('http')) return;
    const identity = `${request.url} ${request.postData ?? ''}`;
    const logged: LoggedRequest = {
      url: request.url,
      method: request.method,
      type,
      initiator: initiator.url ?? initiator.stack?.callFrames[0]?.url,
      isPage: type === 'Document' && event.frameId === pageFrameId,
      isRepeat: seen.has(identity),
      priority: request.initialPriority,
      status: null,
      bytes: 0,
      startedAt,
      firstByteAt: null,
      endedAt: null,
    };
    if (logged.isPage && !redirectResponse) leavePage(startedAt);
    seen.add(identity);
    byId.set(requestId, logged);
    log.push(logged);
    // A worker's script is reported to the worker from here on, so we would never see it end.
    if (!event.loaderId) logged.endedAt = startedAt;
  });
  /** The requests of a page that is left are dropped, and not always with a word. */
  function leavePage(at: number): void {
    for (const request of log) request.endedAt ??= at;
  }
  cdp.on('Network.webSocketCreated', ({ url }) => {
    const at = Date.now();
    const opened = {
      method: 'GET',
      type: 'WebSocket',
      isPage: false,
      isRepeat: false,
      priority: 'Low',
    };
    log.push({
      ...opened,
      url,
      status: null,
      bytes: 0,
      startedAt: at,
      firstByteAt: null,
      endedAt: at,
    });
  });
  cdp.on('Network.resourceChangedPriority', ({ requestId, newPriority }) =>
    update(requestId, { priority: newPriority }),
  );
  cdp.on('Network.responseReceived', ({ requestId, timestamp, response }) => {
    const { status, timing } = response;
    // The event waits for the page's main thread; the timing within it does not.
    const seconds = timing ? timing.requestTime + timing.receiveHeadersEnd / 1000 : timestamp;
    update(requestId, { status, firstByteAt: epoch(seconds) });
    // A frame in another process takes its request with it, so we would never see that end either.
    const request = byId.get(requestId);
    if (request?.type === 'Document' && !request.isPage) request.endedAt = epoch(seconds);
    // Nor does a fetch end until the page reads it. A short one has come with its headers.
    const isShort = status === 204 || declaredLength(response.headers) < 1400;
    if (request?.type === 'Fetch' && isShort) request.endedAt = epoch(seconds);
  });
  cdp.on('Network.dataReceived', ({ requestId, encodedDataLength }) =>
    update(requestId, { bytes: (byId.get(requestId)?.bytes ?? 0) + encodedDataLength }),
  );
  cdp.on('Network.loadingFinished', ({ requestId, timestamp, encodedDataLength }) =>
    update(requestId, { bytes: encodedDataLength, endedAt: epoch(timestamp) }),
  );
  cdp.on('Network.loadingFailed', ({ requestId, timestamp, errorText, blockedReason }) =>
    update(requestId, { endedAt: epoch(timestamp), error: blockedReason ? 'blocked' : errorText }),
  );
  // We read no bodies, so the slowed page need not keep copies of them for us.
  await cdp.send('Network.enable', { maxTotalBufferSize: 0, maxResourceBufferSize: 0 });
  return log;
}
