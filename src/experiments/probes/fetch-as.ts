// Asks each side for a page's HTML under several user agents.
import { addressOn } from '../../browser/addresses.ts';
import { ordinaryIdentity } from '../../browser/user-agent.ts';
import { headersFor, type SiteAccess } from '../../browser/visit.ts';
import type { Session } from '../../compare/session.ts';
import type { PlannedTest } from '../../compare/tests.ts';
import { type Answers, findCloaking } from '../../verdict/gates/cloaking.ts';
import type { Cloaking } from '../../verdict/gates/evidence.ts';
import { outlineOf } from './outline.ts';

/** A page that picks a variant by chance can look cloaked once, but hardly five times running. */
const CONFIRMATIONS = 4;
const MAX_REDIRECTS = 5;

/** Two that testing tools send, and a visitor's, for a server that has learnt to know ours. */
export function otherAgents(ordinary: string) {
  return {
    Lighthouse: `${ordinary.replace('Android 10; K', 'Android 11; moto g power (2022)')} Chrome-Lighthouse`,
    'headless Chrome': ordinary.replace('Chrome/', 'HeadlessChrome/'),
    'another Chrome': ordinary
      .replace('Android 10; K', 'Android 14; Pixel 8')
      .replace('Macintosh; Intel Mac OS X 10_15_7', 'Windows NT 10.0; Win64; x64')
      .replace(/Chrome\/(\d+)/, (_, major) => `Chrome/${major - 1}`),
  };
}

export async function checkCloaking(session: Session, test: PlannedTest): Promise<Cloaking> {
  const { sites, browser, signal } = session;
  const { userAgent } = ordinaryIdentity(browser.version(), test.settings.viewport.mobile);
  const answersOf = async (site: SiteAccess): Promise<Answers> => {
    const ask = (agent: string) => outlineAs(agent, site, test.scenario.journey.path, session);
    const first = await ask(userAgent);
    const others: Answers['others'] = {};
    for (const [name, agent] of Object.entries(otherAgents(userAgent)))
      others[name] = await ask(agent);
    return { ordinary: [first, await ask(userAgent)], others };
  };
  const compare = async () => {
    signal.throwIfAborted();
    const [baseline, candidate] = await Promise.all([
      answersOf(sites.baseline),
      answersOf(sites.candidate),
    ]);
    return findCloaking({ baseline, candidate });
  };
  const found = await compare();
  for (let again = 0; again < CONFIRMATIONS && found.differences.length > 0; again++) {
    const agents = (await compare()).differences.map(({ agent }) => agent);
    found.differences = found.differences.filter(({ agent }) => agents.includes(agent));
  }
  return found;
}

async function outlineAs(userAgent: string, site: SiteAccess, path: string, session: Session) {
  const { cloaking, loadTimeoutMs } = session.project.config;
  // Both sides of a battery are servers of our own, behind a certificate of our own.
  const settings = { userAgent, storageState: site.storageState, ignoreHTTPSErrors: true };
  const context = await session.browser.newContext(settings);
  try {
    const headers = { accept: 'text/html,*/*;q=0.8', ...headersFor(site) };
    let url = new URL(addressOn(site.url, path));
    for (let redirects = 0; ; redirects++) {
      const answer = await context.request.get(url.href, {
        headers,
        maxRedirects: 0,
        timeout: loadTimeoutMs,
      });
      const { location } = answer.headers();
      const next = location ? new URL(location, url) : null;
      // The site's headers must not follow a redirect to another origin.
      if (next?.origin !== url.origin || redirects === MAX_REDIRECTS) {
        const html = (await answer.text()).replaceAll(userAgent, '');
        return [
          { tag: `status ${answer.status()}`, content: '' },
          ...outlineOf(html, cloaking.stripPatterns),
        ];
      }
      url = next;
    }
  } finally {
    await context.close();
  }
}
