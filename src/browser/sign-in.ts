// Signing in happens once on each side. Every load then starts from what it left in the browser.

import type { Browser } from 'playwright-core';
import type { PageTools } from '../config/journey.ts';
import type { SideName } from '../config/sides.ts';
import { PRESET_SCREENS, UNTHROTTLED } from '../config/viewports.ts';
import { TIMED_OUT, within } from '../system/timeouts.ts';
import { openVisit, type SiteAccess } from './visit.ts';
import { Watch, watchTogether } from './watch.ts';

const LIMIT_MS = 30_000;

export type StorageState = NonNullable<SiteAccess['storageState']>;

export async function signIn(
  browser: Browser,
  side: SideName,
  site: SiteAccess,
  steps: (tools: PageTools) => unknown,
  signal: AbortSignal,
): Promise<StorageState> {
  const viewport = { ...PRESET_SCREENS.desktop, throttling: UNTHROTTLED };
  const visit = await openVisit(browser, site, viewport);
  const { page, origin, close } = visit;
  try {
    const run = async () =>
      steps({ page, context: page.context(), side, baseURL: origin, viewport });
    if ((await within(4 * LIMIT_MS, run(), signal)) === TIMED_OUT)
      throw new Error('It never ended.');
    // Steps often end on the click that submits, before the answer has set its cookie.
    const watch = new Watch(visit, { expected: null, limitMs: LIMIT_MS, patienceMs: 500 });
    if (visit.requests.length > 0) await watchTogether([watch], signal);
    return await page.context().storageState({ indexedDB: true });
  } finally {
    await close();
  }
}

/**
 * A saved state belongs to one origin, and the sides have two others. Unless it already names
 * this side, what it holds for its own site (the first that it names) is copied here.
 */
export function movedTo(siteUrl: string, { cookies, origins }: StorageState): StorageState {
  const site = new URL(siteUrl);
  const covers = (domain: string, host: string) =>
    `.${host}`.endsWith(`.${domain.replace(/^\./, '')}`);
  const own = origins.find(({ origin }) => origin === site.origin) ?? origins[0];
  const savedHost = own
    ? new URL(own.origin).hostname
    : (cookies[0]?.domain.replace(/^\./, '') ?? '');
  const hasOwnCookies = cookies.some(({ domain }) => covers(domain, site.hostname));
  const moved = cookies
    .filter(({ domain }) => !hasOwnCookies && covers(domain, savedHost))
    .map((cookie) => ({ ...cookie, domain: site.hostname }));
  return {
    cookies: [...cookies, ...moved],
    origins: own
      ? [...origins.filter((each) => each !== own), { ...own, origin: site.origin }]
      : [],
  };
}

/** Short values are settings such as `dark` or `en`, which it would be confusing to mask. */
export function secretsInState({ cookies, origins }: StorageState): string[] {
  const values = [...cookies, ...origins.flatMap(({ localStorage }) => localStorage)];
  const withinJson = (value: string) =>
    [...value.matchAll(/:\s*"([^"\s]{16,})"/g)].map(([, text = '']) => text);
  return values
    .flatMap(({ value }) => [value, ...withinJson(value)])
    .filter(({ length }) => length >= 8 && length <= 4096);
}
