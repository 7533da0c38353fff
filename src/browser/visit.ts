// One fresh browser context on one side, set up as a first-time visitor's would be.
import type { Browser, BrowserContext, CDPSession, Page } from 'playwright-core';
import type { Viewport } from '../config/viewports.ts';
import { COLLECTORS } from './analytics.ts';
import { openShapedLink, type ShapedLink } from './link/shaped-link.ts';
import { type LoggedRequest, logRequests } from './network-log.ts';
import { type AttachedProbe, attachProbe } from './probe.ts';
import { ordinaryIdentity } from './user-agent.ts';

const MAX_CONSOLE_ERRORS = 20;

/** How to get into one side. */
export interface SiteAccess {
  /** Where the side answers. A user name and password in it are sent as basic auth. */
  url: string;
  /** Sent to this site, and to no other origin. */
  headers?: Record<string, string>;
  /** Cookies and local storage to start with. */
  storageState?: Awaited<ReturnType<BrowserContext['storageState']>>;
  /** Patterns of addresses to block; `*` stands for any text. */
  block?: readonly string[];
  ignoreHttpsErrors?: boolean;
  allowAnalytics?: boolean;
}

export interface Visit {
  page: Page;
  cdp: CDPSession;
  link: ShapedLink;
  probe: AttachedProbe;
  requests: LoggedRequest[];
  consoleErrors: string[];
  origin: string;
  hasCrashed(): boolean;
  close(): Promise<void>;
}

export async function openVisit(
  browser: Browser,
  site: SiteAccess,
  viewport: Viewport,
  { notesTimers = false } = {},
): Promise<Visit> {
  const { origin } = new URL(site.url);
  const identity = ordinaryIdentity(browser.version(), viewport.mobile);
  const link = await openShapedLink(viewport.throttling);
  const opening = browser.newContext({
    baseURL: origin,
    proxy: { server: link.proxyUrl, bypass: '<-loopback>' },
    viewport: { width: viewport.width, height: viewport.height },
    deviceScaleFactor: viewport.deviceScaleFactor,
    isMobile: viewport.mobile,
    hasTouch: viewport.mobile,
    userAgent: identity.userAgent,
    storageState: site.storageState,
    ignoreHTTPSErrors: site.ignoreHttpsErrors,
    acceptDownloads: false,
  });
  // The link goes first, so that the beacons which a page sends as it closes get nowhere.
  const close = async () => {
    await link.close();
    await opening.then((context) => context.close()).catch(() => {}); // The browser has gone.
  };
  try {
    const page = await (await opening).newPage();
    const cdp = await page.context().newCDPSession(page);
    const urls = [...(site.allowAnalytics ? [] : COLLECTORS), ...(site.block ?? [])];
    const [probe, requests] = await Promise.all([
      attachProbe(cdp, notesTimers),
      logRequests(cdp),
      // Playwright's own routing would turn off the HTTP cache; DevTools' blocking does not.
      cdp.send('Network.setBlockedURLs', { urls }),
      cdp.send('Emulation.setUserAgentOverride', identity),
      addHeaders(cdp, site),
    ]);
    let crashed = false;
    page.once('crash', () => {
      crashed = true;
    });
    const hasCrashed = () => crashed || page.isClosed();
    const consoleErrors = collectErrors(page);
    return { page, cdp, link, probe, requests, consoleErrors, origin, hasCrashed, close };
  } catch (error) {
    await close();
    throw error;
  }
}

/** The configured headers, and basic auth for credentials in the address. */
export function headersFor(site: SiteAccess): Record<string, string> {
  const { username, password } = new URL(site.url);
  if (!username && !password) return site.headers ?? {};
  const credentials = Buffer.from(decodeURIComponent(`${username}:${password}`));
  return { ...site.headers, Authorization: `Basic ${credentials.toString('base64')}` };
}

/** Headers set this way do not follow a redirect, so another origin never gets them. */
export async function addHeaders(cdp: CDPSession, site: SiteAccess): Promise<void> {
  const extra = headersFor(site);
  if (Object.keys(extra).length === 0) return;
  cdp.on('Fetch.requestPaused', ({ requestId, request }) => {
    const merged = new Map(
      Object.entries({ ...request.headers, ...extra }).map(([name, value]) => [
        name.toLowerCase(),
        { name, value },
      ]),
    );
    // Left out, it is kept. Set again, it would follow a redirect whole, whatever the page's policy.
    if (merged.get('referer')?.value === request.headers.Referer) merged.delete('referer');
    // It fails if the page has dropped the request meanwhile.
    cdp.send('Fetch.continueRequest', { requestId, headers: [...merged.values()] }).catch(() => {});
  });
  await cdp.send('Fetch.enable', { patterns: [{ urlPattern: `${new URL(site.url).origin}/*` }] });
}

function collectErrors(page: Page): string[] {
  const errors: string[] = [];
  const add = (text: string) => {
    const isOurDoing = /ERR_BLOCKED_BY_CLIENT|\/favicon\.ico$/.test(text);
    if (isOurDoing || errors.includes(text) || errors.length >= MAX_CONSOLE_ERRORS) return;
    errors.push(text);
  };
  page.on('pageerror', (error) => add(`Uncaught ${error}`));
  page.on('console', (message) => {
    if (message.type() !== 'error') return;
    const isAboutRequest = message.text().startsWith('Failed to load resource');
    add(isAboutRequest ? `${message.text()} ${message.location().url}` : message.text());
  });
  return errors;
}
