// HTTP/2 puts every response on one connection, where what is written first arrives first. Hosts
// send what the browser needs most before the rest; Node does not, and a small stylesheet would
// then wait behind a large image whenever the app happened to answer the image first.
import type { Http2ServerRequest, Http2ServerResponse } from 'node:http2';
import { within } from '../../system/timeouts.ts';

/** A host does not leave the link idle for a response that is slow to come. */
const LONGEST_HOLD_MS = 50;
/** RFC 9218: from 0, the most urgent, to 7. */
const DEFAULT_URGENCY = 3;
/** Pages and fetches may stream for as long as they like, so nothing waits for them. */
const WORTH_WAITING_FOR = ['style', 'script', 'font'];

const unsentBySession = new WeakMap<object, Map<Promise<unknown>, number>>();

/** Call as a request arrives. Returns what to wait for once its response is ready to go. */
export function queueByUrgency(
  { headers, stream }: Http2ServerRequest,
  response: Http2ServerResponse,
): () => Promise<unknown> {
  const session = stream?.session;
  if (!session) return async () => {}; // HTTP/1.1 has a connection for each response.
  const unsent = unsentBySession.get(session) ?? new Map<Promise<unknown>, number>();
  unsentBySession.set(session, unsent);
  const urgency = Number(/\bu=(\d)/.exec(String(headers.priority))?.[1] ?? DEFAULT_URGENCY);
  if (WORTH_WAITING_FOR.includes(String(headers['sec-fetch-dest']))) {
    const sent = new Promise((resolve) => response.once('close', resolve));
    unsent.set(sent, urgency);
    sent.then(() => unsent.delete(sent));
  }
  return () => {
    const ahead = [...unsent].filter(([, other]) => other < urgency).map(([sent]) => sent);
    return within(LONGEST_HOLD_MS, Promise.all(ahead));
  };
}
