// What changes in the headers as they pass the edge.
import type { IncomingHttpHeaders, OutgoingHttpHeaders } from 'node:http';

/** These describe one connection, and HTTP/2 forbids them. */
const OF_ONE_HOP =
  /^(:.*|connection|keep-alive|proxy-connection|transfer-encoding|upgrade|te|trailer|http2-settings)$/;
/** These would send the browser past the edge, or bind every other server on loopback to HTTPS. */
const OF_THE_HOST = /^(alt-svc|strict-transport-security)$/;
const LOOPBACK = String.raw`(?:localhost|127\.0\.0\.1|\[::1?\]|0\.0\.0\.0)`;
const LOOPBACK_DOMAIN = new RegExp(String.raw`;\s*domain=\.?${LOOPBACK}\s*(?=;|$)`, 'i');

function without(headers: IncomingHttpHeaders, ...patterns: RegExp[]): OutgoingHttpHeaders {
  const isKept = (name: string) => !patterns.some((pattern) => pattern.test(name));
  return Object.fromEntries(Object.entries(headers).filter(([name]) => isKept(name)));
}

/** The app sees the address that the browser used, as it would behind any host's proxy. */
export function headersInward(headers: IncomingHttpHeaders): OutgoingHttpHeaders {
  const host = String(headers[':authority'] ?? headers.host);
  return {
    ...without(headers, OF_ONE_HOP),
    host,
    'x-forwarded-host': host,
    'x-forwarded-proto': 'https',
    'x-forwarded-for': '127.0.0.1',
  };
}

/** Redirects to the app's own port, or to ours without TLS, are turned back to the edge. */
export function headersOutward(
  headers: IncomingHttpHeaders,
  edge: URL,
  app: URL,
): OutgoingHttpHeaders {
  const outward = without(headers, OF_ONE_HOP, OF_THE_HOST);
  const ownOrigin = new RegExp(
    `^https?://${LOOPBACK}:(?:${edge.port}|${app.port})(?=[/?#]|$)`,
    'i',
  );
  if (headers.location) outward.location = headers.location.replace(ownOrigin, edge.origin);
  const cookies = headers['set-cookie'];
  if (cookies) outward['set-cookie'] = cookies.map((cookie) => cookie.replace(LOOPBACK_DOMAIN, ''));
  return outward;
}
