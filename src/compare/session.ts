// Everything that the stages of one run share: a browser, the way into each side, a folder.
import { join } from 'node:path';
import type { Browser } from 'playwright-core';
import type { LoadDetail } from '../browser/load-detail.ts';
import { type PageSamplerOptions, pageSampler } from '../browser/page-sampler.ts';
import type { Trip } from '../browser/trip.ts';
import type { SiteAccess } from '../browser/visit.ts';
import type { Project } from '../config/load.ts';
import type { SideName } from '../config/sides.ts';
import type { Sides } from '../sites/sides.ts';
import type { RunContext } from '../system/context.ts';
import { cannotMeasure } from '../system/errors.ts';
import type { Masker } from '../system/secrets.ts';
import { isOutage } from '../verdict/load-failures.ts';
import { accessTo, maskerOf } from './access.ts';
import type { PlannedTest } from './tests.ts';
import type { TimedTest } from './timing.ts';

export interface Session extends RunContext {
  browser: Browser;
  project: Project;
  sites: Record<SideName, SiteAccess>;
  /** All text from a page or a scenario goes through this before it is stored or shown. */
  mask: Masker;
  /** The run's folder. */
  dir: string;
  /** Call with each trip while its page is open. It pictures a failure, and ends a hopeless run. */
  noteTrip(test: PlannedTest, trip: Trip): Promise<void>;
}

export async function openSession(
  parts: { browser: Browser; project: Project; sides: Sides; dir: string },
  context: RunContext,
): Promise<Session> {
  const { browser, project, sides, dir } = parts;
  const baseline = await accessTo(browser, 'baseline', sides.baseline.url, project, context.signal);
  const candidate = await accessTo(
    browser,
    'candidate',
    sides.candidate.url,
    project,
    context.signal,
  );
  const mask = maskerOf([baseline, candidate], sides.secrets);
  const hasAnswered = new Set<SideName>();

  async function noteTrip(
    { settings }: PlannedTest,
    { plan, visit, failure }: Trip,
  ): Promise<void> {
    const { side } = plan;
    if (failure && isOutage(failure) && !hasAnswered.has(side)) {
      const message = `The ${side}, ${sides[side].label}, cannot be loaded. ${failure.message}`;
      throw cannotMeasure(failure.code, mask(message), failure.nextStep);
    }
    hasAnswered.add(side);
    if (failure?.code !== 'STEP_FAILED') return;
    const file = `failures/${settings.id}-${side}.png`;
    const shot = await visit.page
      .screenshot({ path: join(dir, file), timeout: 5000 })
      .catch(() => null);
    if (shot) failure.screenshot = file;
  }
  return { ...context, browser, project, sites: { baseline, candidate }, mask, dir, noteTrip };
}

export function labelOf({ settings }: PlannedTest): string {
  return `${settings.name} on ${settings.viewport.label}`;
}

/** A test as `timeTests` takes it. */
export function inBrowser(
  session: Session,
  test: PlannedTest,
  manner: Pick<PageSamplerOptions, 'together' | 'isWarm'> = {},
): TimedTest<LoadDetail> {
  const { browser, sites, mask, signal, project } = session;
  const sampler = pageSampler({
    browser,
    sites,
    mask,
    signal,
    ...manner,
    viewport: test.settings.viewport,
    journey: test.scenario.journey,
    timeoutMs: project.config.loadTimeoutMs,
    onTrip: (trip) => session.noteTrip(test, trip),
  });
  return { id: test.settings.id, label: labelOf(test), sampler };
}
