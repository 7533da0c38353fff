import { isIP } from 'node:net';
import { usageError } from '../system/errors.ts';

const SCHEME = /^[a-z][a-z\d+.-]*:\/\//i;
const LOCAL_HOST = /^localhost$|\.(localhost|local|test|internal)$|^[^.]+$/;
const HOST_NAME = /^localhost$|\.[a-z][a-z\d-]+$/;

export const hasScheme = (text: string) => SCHEME.test(text);

/** An address as people type it (`localhost:3000`, `example.com/app`), or null if it is none. */
export function addressOf(text: string): URL | null {
  if (hasScheme(text)) return webAddress(text);
  const authority = text.replace(/[/?#].*/, '');
  const withHost = `http://${authority.startsWith(':') ? 'localhost' : ''}${text}`;
  if (!authority || !URL.canParse(withHost)) return null;
  const { hostname } = new URL(withHost);
  const port = /:(\d+)$/.exec(authority)?.[1];
  // The URL parser reads "1.2" as an IP address, but typed alone it is a version.
  const isIp = hostname.startsWith('[') || (isIP(hostname) > 0 && authority.includes(hostname));
  const isHost = HOST_NAME.test(hostname) && !/^\.|\.html?$/.test(hostname);
  if (!port && !isIp && !isHost) return null;
  const isPlain = port ? !port.endsWith('443') : isIp || LOCAL_HOST.test(hostname);
  return new URL(isPlain ? withHost : withHost.replace('http', 'https'));
}

function webAddress(text: string): URL {
  if (/^https?:/i.test(text) && URL.canParse(text)) return new URL(text);
  throw usageError(
    'BAD_ADDRESS',
    `"${text.replace(/\/\/.*@/, '//').replace(/\?.*/, '')}" is not a web address.`,
    'Give one such as https://example.com or localhost:3000.',
  );
}

/** An address fit for a report: credentials and query values may be secrets. */
export function addressLabel(url: URL): string {
  const query = url.search.replace(/=[^&]*/g, '=…').replace(/([?&])[^=&]+(?=&|$)/g, '$1…');
  return url.origin + (url.pathname === '/' && !query ? '' : url.pathname) + query;
}
