// One site and a browser, for loads that are looked at and not timed.
import { requireBrowser } from '../browser/find.ts';
import { launchBrowser } from '../browser/launch.ts';
import { type Trip, withTrips } from '../browser/trip.ts';
import type { SiteAccess } from '../browser/visit.ts';
import { accessTo, maskerOf } from '../compare/access.ts';
import type { Journey } from '../config/journey.ts';
import type { Project } from '../config/load.ts';
import { UNTHROTTLED, type Viewport } from '../config/viewports.ts';
import { openSide, type Site } from '../sites/sides.ts';
import { withCleanup } from '../system/cleanup.ts';
import type { RunContext } from '../system/context.ts';
import { cannotMeasure } from '../system/errors.ts';
import { withMachineToItself } from '../system/locks.ts';
import type { Masker } from '../system/secrets.ts';
import { isOutage } from '../verdict/load-failures.ts';

/** These loads mostly wait for quiet, so more of them than there are cores is quicker. */
export const LOADS_AT_ONCE = 4;

export interface TrialSite extends RunContext {
  project: Project;
  site: Site;
  access: SiteAccess;
  mask: Masker;
  /** Takes a journey, unthrottled. Without `patienceMs` it waits as long as a comparison would. */
  take<T>(
    plan: { journey: Journey; viewport: Omit<Viewport, 'throttling'>; patienceMs?: number },
    use: (trip: Trip) => T | Promise<T>,
  ): Promise<T>;
}

/** `name` is an address, a folder or a git ref; by default the working tree. */
export function withTrialSite<T>(
  name: string | undefined,
  project: Project,
  context: RunContext,
  work: (trial: TrialSite) => Promise<T>,
): Promise<T> {
  requireBrowser();
  return withCleanup(async (defer) => {
    const { site, secrets, close } = await openSide(name, project, context);
    defer(close);
    const { browser, close: closeBrowser } = await launchBrowser([site.trustedKey]);
    defer(closeBrowser);
    const access = await accessTo(browser, 'candidate', site.url, project);
    const mask = maskerOf([access], secrets);
    let hasAnswered = false;

    const take: TrialSite['take'] = ({ viewport, ...rest }, use) => {
      const plan = {
        ...rest,
        side: 'candidate' as const,
        site: access,
        viewport: { ...viewport, throttling: UNTHROTTLED },
        timeoutMs: project.config.loadTimeoutMs,
      };
      return withTrips(browser, [plan], context.signal, (trips) => {
        const trip = trips[0] as Trip;
        if (trip.failure && isOutage(trip.failure) && !hasAnswered) {
          const { code, message, nextStep } = trip.failure;
          throw cannotMeasure(code, mask(`${site.label} cannot be loaded. ${message}`), nextStep);
        }
        hasAnswered = true;
        return use(trip);
      });
    };
    // Nothing is timed here, but these loads would disturb a run that is.
    return withMachineToItself(context, () =>
      work({ ...context, project, site, access, mask, take }),
    );
  });
}
