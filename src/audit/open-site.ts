// One site, running, with a browser that is let in and the machine to itself.
import type { Browser } from 'playwright-core';
import { addressOn } from '../browser/addresses.ts';
import { requireBrowser } from '../browser/find.ts';
import { launchBrowser } from '../browser/launch.ts';
import type { SiteAccess } from '../browser/visit.ts';
import { accessTo, maskerOf, readCredentials } from '../compare/access.ts';
import type { Project } from '../config/load.ts';
import type { SideName } from '../config/sides.ts';
import { addressOf } from '../sites/addresses.ts';
import { openSide, openSides, type Site } from '../sites/sides.ts';
import { withCleanup } from '../system/cleanup.ts';
import type { RunContext } from '../system/context.ts';
import { withMachineToItself } from '../system/locks.ts';
import type { Masker } from '../system/secrets.ts';

export interface OpenSite extends RunContext {
  project: Project;
  browser: Browser;
  site: Site;
  side: SideName;
  access: SiteAccess;
  /** All text from a page or a scenario goes through this before it is stored or shown. */
  mask: Masker;
}

export async function withSite<T>(
  { url, variant: side = 'candidate' }: { url?: string; variant?: SideName },
  project: Project,
  context: RunContext,
  use: (open: OpenSite) => Promise<T>,
): Promise<T> {
  requireBrowser();
  await readCredentials(project); // A mistake in them should not wait for a build.
  return withCleanup(async (defer) => {
    const { site, secrets, close } =
      side === 'candidate'
        ? await openSide(url, project, context)
        : await openSides({}, project, context).then((both) => ({ ...both, site: both.baseline }));
    defer(close);
    const { browser, close: closeBrowser } = await launchBrowser([site.trustedKey]);
    defer(closeBrowser);
    return withMachineToItself(context, async () => {
      const access = await accessTo(browser, side, site.url, project, context.signal);
      const mask = maskerOf([access], secrets);
      return use({ ...context, project, browser, site, side, access, mask });
    });
  });
}

/** The path that is really asked for: the site's address may have a path of its own. */
export function pathOnSite(site: string | undefined, path: string): string {
  const address = site === undefined ? null : addressOf(site);
  if (!address) return path;
  const { pathname, search, hash } = new URL(addressOn(address.href, path));
  return pathname + search + hash;
}
