// One unthrottled visit that reads a page for agents as it loads, and scans it after its steps.
import { join } from 'node:path';
import type { Page, Response } from 'playwright-core';
import { isBotWall } from '../browser/accessibility/bot-wall.ts';
import { scanPage } from '../browser/accessibility/scan.ts';
import { maskedFailure } from '../browser/failures.ts';
import { type Trip, withTrips } from '../browser/trip.ts';
import { capturePage } from '../browser/visreg/capture.ts';
import { savePicture } from '../browser/visreg/png.ts';
import { settlePage } from '../browser/visreg/settle.ts';
import type { PlannedTest } from '../compare/tests.ts';
import type { Journey } from '../config/journey.ts';
import type { Violation } from '../config/page-findings.ts';
import { UNTHROTTLED } from '../config/viewports.ts';
import { type Failure, WARM_UP_ROUND } from '../sampling/sample.ts';
import { messageOf, type Problem } from '../system/errors.ts';
import { TIMED_OUT, within } from '../system/timeouts.ts';
import { shouldRetry } from '../verdict/load-failures.ts';
import type { AgentEvidence } from '../verdict/single-site/agent-readiness.ts';
import type { OpenSite } from './open-site.ts';
import { pageFacts } from './page-facts.ts';

/** Of axe's rules for "name, role, value", those about the name. */
const NAME_RULES = { tags: ['wcag412'] };
const IS_ABOUT_NAME = /-name$|^(label|input-image-alt|area-alt)$/;

export interface Inspection {
  /** The address that the load ended on. */
  url: string;
  redirectedTo?: string;
  reading?: Pick<AgentEvidence, 'served' | 'rendered' | 'unnamedControls'>;
  scan?: { violations: Violation[]; screenshot?: string } | { error: Problem };
}

/** `dir` gets the pictures: of a step that fails, or of the page with its violations. */
export async function inspect(
  open: OpenSite,
  test: PlannedTest,
  dir: string,
): Promise<Inspection | { failure: Failure }> {
  for (let attempt = 1; ; attempt++) {
    const seen = await inspectOnce(open, test, dir);
    if (!('failure' in seen) || !shouldRetry([{ ...seen, round: WARM_UP_ROUND, attempt }])) {
      return seen;
    }
  }
}

function inspectOnce(open: OpenSite, { settings, scenario }: PlannedTest, dir: string) {
  const { browser, side, access, project, mask, signal } = open;
  const { beforeNavigate, steps } = scenario.journey;
  let document: Response | undefined;
  let reading: Inspection['reading'];
  const journey: Journey = {
    ...scenario.journey,
    async beforeNavigate(tools) {
      await beforeNavigate?.(tools);
      tools.page.on('response', (response) => {
        const isOwn = response.request().isNavigationRequest() && !response.frame().parentFrame();
        if (isOwn) document = response;
      });
    },
    steps:
      steps &&
      (async (tools) => {
        reading = await read(tools.page, document, open);
        await steps(tools);
      }),
  };
  const viewport = { ...settings.viewport, throttling: UNTHROTTLED };
  const plan = { side, site: access, viewport, journey, timeoutMs: project.config.loadTimeoutMs };

  return withTrips(browser, [plan], signal, async (trips) => {
    const [trip] = trips as [Trip];
    const { visit, failure, loaded } = trip;
    if (await isBotWall(visit.page)) return { failure: BOT_WALL };
    if (failure?.code === 'STEP_FAILED') {
      const file = `failures/${settings.id}.png`;
      const saving = visit.page.screenshot({ path: join(dir, file), timeout: 5000 });
      failure.screenshot = await saving.then(() => file).catch(() => undefined);
    }
    if (failure) return { failure: maskedFailure(failure, mask) };
    if (!steps) reading = await read(visit.page, document, open);
    return {
      url: loaded?.state.url ?? visit.page.url(),
      redirectedTo:
        loaded?.redirectedTo && mask(loaded.redirectedTo).replace(`${visit.origin}/`, '/'),
      reading,
      scan: settings.categories.includes('accessibility')
        ? await scan(trip, open, dir, settings.id)
        : undefined,
    };
  });
}

const BOT_WALL: Failure = {
  code: 'BOT_WALL',
  message: 'Bot protection showed a page of its own.',
  nextStep: "Give the protection's bypass token in `headers`, or audit a build that has none.",
};

/** Nothing if the page will not give its HTML. That is no reason to fail a scenario. */
async function read(
  page: Page,
  document: Response | undefined,
  { mask, project, signal }: OpenSite,
): Promise<Inspection['reading']> {
  const both = Promise.all([document?.text(), page.content()]).catch(() => []);
  const texts = await within(project.config.loadTimeoutMs / 2, both, signal);
  const [served, rendered] = texts === TIMED_OUT ? [] : texts;
  if (served === undefined || rendered === undefined) return undefined;
  const violations = await scanPage(page, NAME_RULES, { mask, signal }).catch(() => null);
  return {
    served: pageFacts(served, page.url(), mask),
    rendered: pageFacts(rendered, page.url(), mask, true),
    unnamedControls: violations?.filter(({ rule }) => IS_ABOUT_NAME.test(rule)).length ?? null,
  };
}

async function scan(
  trip: Trip,
  { project, mask, signal }: OpenSite,
  dir: string,
  testId: string,
): Promise<Inspection['scan']> {
  try {
    const viewer = await settlePage(trip, false);
    const { failOnViolation: _, ...rules } = project.config.accessibility;
    const violations = await scanPage(trip.visit.page, rules, { mask, signal });
    if (violations.length === 0) return { violations };
    const screenshot = `${testId}.png`;
    const { masks = [] } = project.config.visreg;
    const picturing = async () => {
      const [whole] = await capturePage(trip.visit.page, viewer, {
        selectors: ['document'],
        masks,
      });
      if (whole) await savePicture(join(dir, screenshot), whole);
      return whole ? screenshot : undefined;
    };
    // The violations stand without their picture.
    return { violations, screenshot: await picturing().catch(() => undefined) };
  } catch (error) {
    signal.throwIfAborted();
    const message = `The accessibility scan failed: ${mask(messageOf(error)).split('\n')[0]}`;
    const nextStep = 'Check `accessibility` in the config, or leave a part out with its `exclude`.';
    return { error: { code: 'SCAN_FAILED', message, nextStep } };
  }
}
