// Notices a part of a page that is too large to be worth waiting for.
import type { CDPSession } from 'playwright-core';

/** Unpacked. Films, downloads and calls have no limit, as no load waits long for them. */
export const LARGEST_RESPONSE_BYTES = 100e6;

const PARTS_OF_A_PAGE = ['Script', 'Stylesheet', 'Font', 'Image'];

export function watchResponseSizes(cdp: CDPSession, onTooLarge: (requestId: string) => void): void {
  const seen = new Map<string, { isLimited: boolean; declared: number; received: number }>();
  // These events come in no fixed order, so each adds what it knows.
  const note = (id: string, { isLimited = false, declared = 0, received = 0 }) => {
    const known = seen.get(id) ?? { isLimited, declared: 0, received: 0 };
    seen.set(id, known);
    known.isLimited ||= isLimited;
    known.declared ||= declared;
    known.received += received;
    const bytes = Math.max(known.declared, known.received);
    if (known.isLimited && bytes > LARGEST_RESPONSE_BYTES) onTooLarge(id);
  };
  cdp.on('Network.requestWillBeSent', ({ requestId, type = 'Other' }) =>
    note(requestId, { isLimited: PARTS_OF_A_PAGE.includes(type) }),
  );
  cdp.on('Network.responseReceived', ({ requestId, type, response }) =>
    note(requestId, { isLimited: type === 'Document' && response.mimeType === 'text/html' }),
  );
  // The event above waits for the whole of a script; this one does not.
  cdp.on('Network.responseReceivedExtraInfo', ({ requestId, headers }) =>
    note(requestId, { declared: declaredLength(headers) || 0 }),
  );
  cdp.on('Network.dataReceived', ({ requestId, dataLength }) =>
    note(requestId, { received: dataLength }),
  );
}

/** NaN where the response does not say. */
export function declaredLength(headers: Record<string, string>): number {
  return Number(Object.entries(headers).find(([name]) => /^content-length$/i.test(name))?.[1]);
}
