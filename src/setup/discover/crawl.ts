// Opens pages in the browser, so that links which only exist once scripts have run are found too.
import { addressOn } from '../../browser/addresses.ts';
import { pageHung } from '../../browser/failures.ts';
import type { Trip } from '../../browser/trip.ts';
import { headersFor } from '../../browser/visit.ts';
import { PRESET_SCREENS } from '../../config/viewports.ts';
import { isHeldOut } from '../../experiments/held-out.ts';
import type { Failure } from '../../sampling/sample.ts';
import { pageScenario } from '../../scenarios/load.ts';
import { readRobots } from '../../sites/published/robots.ts';
import { siteFiles } from '../../sites/published/site-files.ts';
import { readSitemaps } from '../../sites/published/sitemap.ts';
import { cannotMeasure } from '../../system/errors.ts';
import { readBundle } from '../../system/paths.ts';
import { TIMED_OUT, within } from '../../system/timeouts.ts';
import type { Discovery } from '../../verdict/scenario-writing.ts';
import { LOADS_AT_ONCE, type TrialSite } from '../trial-site.ts';
import { Frontier } from './frontier.ts';
import { guarded } from './guard.ts';
import { pageKey, pathOn, soundsLikeAction } from './links.ts';
import type { Survey } from './survey.ts';
import { isSameTemplate, type OpenedPage } from './templates.ts';

const QUIET_MS = 300;
const SURVEY_TIMEOUT_MS = 5000;
const MAX_MENU_LINKS = 20;
const MAX_LEFT_OUT = 200;
/** A longer label is a headline, as in "How to delete a branch", and no command. */
const MAX_COMMAND_WORDS = 4;

export interface Crawl extends Pick<Discovery, 'pagesOpened' | 'stoppedBy' | 'leftOut'> {
  pages: OpenedPage[];
  paths: string[];
}

/** `known` are pages to open in any case. */
export async function crawl(
  trial: TrialSite,
  known: readonly string[],
  { maxPages, maxTimeMs }: { maxPages: number; maxTimeMs: number },
): Promise<Crawl> {
  const deadline = performance.now() + maxTimeMs;
  const { listed, objectionTo } = await rulesOf(trial);
  const frontier = new Frontier();
  const pages = new Map<string, OpenedPage>();
  const leftOut = new Map<string, Discovery['leftOut'][number]>();
  const redirects = new Set<string>();

  function leaveOut(path: string, reason: string): void {
    frontier.remove(path);
    leftOut.set(pageKey(path), { path: trial.mask(path), reason: trial.mask(reason) });
  }
  function offer(path: string | null, { isWanted = false, acts = false } = {}): void {
    if (path === null || leftOut.has(pageKey(path)) || redirects.has(pageKey(path))) return;
    const objection = acts && !pages.has(pageKey(path)) ? ACTS : objectionTo(path);
    if (objection) leaveOut(path, objection);
    else frontier.add(path, isWanted);
  }
  function note(asked: string, survey: Survey): void {
    const isStart = pages.size === 0;
    const landed = (asked !== '/' && pathOn(trial.site.url, survey.url)) || asked;
    const path = pageKey(landed) === pageKey(asked) ? asked : landed;
    if (path !== asked) {
      frontier.remove(asked);
      redirects.add(pageKey(asked));
      offer(path);
      return;
    }
    const page = { path, structure: survey.structure, controls: survey.controls };
    frontier.opened(path, ![...pages.values()].some((other) => isSameTemplate(other, page)));
    pages.set(pageKey(path), page);
    const menu = new Set(
      survey.links.filter(({ isInMenu }) => isStart && isInMenu).slice(0, MAX_MENU_LINKS),
    );
    for (const link of survey.links) {
      // A link to a heading, such as `api.html#disconnect`, is named after the heading.
      const isCommand =
        !/#\w/.test(link.href) &&
        link.label.split(' ').length <= MAX_COMMAND_WORDS &&
        soundsLikeAction(link.label);
      offer(pathOn(trial.site.url, link.href), {
        isWanted: menu.has(link),
        acts: link.acts || isCommand,
      });
    }
  }

  const start = await open(trial, '/', true);
  if ('code' in start) {
    const message = trial.mask(`${trial.site.label} cannot be crawled. ${start.message}`);
    throw cannotMeasure(start.code, message, start.nextStep);
  }
  frontier.add('/');
  note('/', start);
  // Held out, the home page still leads to the rest, but gets no scenario.
  if (objectionTo('/') === HELD_OUT) leaveOut('/', HELD_OUT);
  for (const path of known) offer(path, { isWanted: true });
  for (const address of listed) offer(pathOn(trial.site.url, address));

  let pagesOpened = 1;
  let stoppedBy: Crawl['stoppedBy'] = null;
  // In batches, so that the same site gives the same result whichever page answers first.
  for (let next = frontier.next(); next.length > 0; next = frontier.next()) {
    if (pagesOpened >= maxPages || performance.now() > deadline) {
      stoppedBy = pagesOpened >= maxPages ? 'max-pages' : 'max-time';
      break;
    }
    const batch = next.slice(0, Math.min(LOADS_AT_ONCE, maxPages - pagesOpened));
    const results = await Promise.all(
      batch.map(async (path) => ({ path, seen: await open(trial, path) })),
    );
    for (const { path, seen } of results) {
      if ('code' in seen) leaveOut(path, seen.message);
      else note(path, seen);
    }
    pagesOpened += batch.length;
    const message = `Opened ${pagesOpened} of the ${frontier.paths.length} pages found`;
    trial.onProgress({ kind: 'status', message });
  }
  return {
    pages: [...pages].filter(([key]) => !leftOut.has(key)).map(([, page]) => page),
    paths: frontier.paths,
    leftOut: [...leftOut.values()].slice(0, MAX_LEFT_OUT),
    pagesOpened,
    stoppedBy,
  };
}

const ACTS = 'It may sign out, delete or change something.';
const HELD_OUT = 'It is held out for experiments.';

/** The pages that the site lists, and the reason, if there is one, not to open a page. */
async function rulesOf({ site, access, project, mask, signal }: TrialSite) {
  const url = site.directUrl ?? site.url;
  const files = siteFiles({ ...access, url, headers: headersFor(access) }, signal);
  const robots = await readRobots(files);
  const heldOut = await isHeldOut(project);
  const allows = (path: string) =>
    robots.allows(new URL(addressOn(url, path)).href.slice(files.origin.length), 'cwv-harness');
  // Staging sites ban everything, and apps their signed-in pages. Neither is meant for the owner.
  const obeysRobots = allows('/') && !access.storageState;
  const objectionTo = (path: string) =>
    (heldOut(path) && HELD_OUT) ||
    (soundsLikeAction(path) && ACTS) ||
    (mask(path) !== path && 'Its address holds a secret.') ||
    (obeysRobots && !allows(path) && 'robots.txt disallows it.');
  return { listed: (await readSitemaps(files, robots.sitemaps)).pages, objectionTo };
}

async function open(trial: TrialSite, path: string, isPatient = false): Promise<Survey | Failure> {
  const guard = guarded(pageScenario(path, trial.project).journey);
  const patienceMs = isPatient ? undefined : QUIET_MS;
  const plan = { journey: guard.journey, viewport: PRESET_SCREENS.desktop, patienceMs };
  const seen = await trial.take(plan, (trip) =>
    guard.stopped ? notAPage(guard.stopped) : (trip.failure ?? surveyOf(trip, trial.signal)),
  );
  const mayBeLate = 'code' in seen ? seen.code === 'BLANK_PAGE' : seen.links.length === 0;
  return mayBeLate && !isPatient ? open(trial, path, true) : seen;
}

function notAPage(message: string): Failure {
  const nextStep = 'Give the address that the site itself is at, or `signIn` in the config.';
  return { code: 'NOT_A_PAGE', message, nextStep };
}

/** In a world of its own, because pages overwrite globals. */
async function surveyOf({ visit: { cdp } }: Trip, signal: AbortSignal): Promise<Survey | Failure> {
  const ask = async (): Promise<Survey | undefined> => {
    const { frameTree } = await cdp.send('Page.getFrameTree');
    const world = await cdp.send('Page.createIsolatedWorld', { frameId: frameTree.frame.id });
    const { result } = await cdp.send('Runtime.evaluate', {
      expression: `${readBundle('survey')};cwvSurvey()`,
      contextId: world.executionContextId,
      returnByValue: true,
    });
    return result.value;
  };
  const survey = await within(
    SURVEY_TIMEOUT_MS,
    ask().catch(() => undefined),
    signal,
  );
  if (survey === TIMED_OUT || !survey) return pageHung();
  return survey.isHtml ? survey : notAPage('It is not an HTML page.');
}
