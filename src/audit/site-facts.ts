// What a site publishes for crawlers and agents. It is read once, and then asked about each page.
import { headersFor } from '../browser/visit.ts';
import { pageKey } from '../experiments/page-identity.ts';
import { readRobots } from '../sites/published/robots.ts';
import { type SiteFiles, siteFiles } from '../sites/published/site-files.ts';
import { readSitemaps } from '../sites/published/sitemap.ts';
import { type AgentEvidence, AI_CRAWLERS } from '../verdict/single-site/agent-readiness.ts';
import type { OpenSite } from './open-site.ts';

const LLMS_TXT_BYTES = 4096;

export type SiteFacts = (path: string) => Pick<AgentEvidence, 'robots' | 'sitemap' | 'llmsTxt'>;

export async function readSiteFacts({
  site,
  access,
  signal,
}: Pick<OpenSite, 'site' | 'access' | 'signal'>): Promise<SiteFacts> {
  const { ignoreHttpsErrors } = access;
  const url = site.directUrl ?? site.url;
  const files = siteFiles({ url, headers: headersFor(access), ignoreHttpsErrors }, signal);
  const [robots, llmsTxt] = await Promise.all([readRobots(files), readLlmsTxt(files)]);
  const sitemaps = await readSitemaps(files, robots.sitemaps);
  const listed = new Set(sitemaps.pages.map(pageKey));
  const crawlers = Object.values(AI_CRAWLERS).flat();
  return (path) => ({
    robots: { state: robots.state, blocked: crawlers.filter((name) => !robots.allows(path, name)) },
    sitemap:
      sitemaps.files.length > 0
        ? { pages: listed.size, listsPage: listed.has(pageKey(path)) }
        : null,
    llmsTxt,
  });
}

async function readLlmsTxt({ read }: SiteFiles): Promise<AgentEvidence['llmsTxt']> {
  const { status, body } = await read('/llms.txt', LLMS_TXT_BYTES);
  const text = new TextDecoder().decode(body);
  // A single-page app answers any path with its HTML.
  if (status !== 200 || /^\s*<(!doctype|html|head)/i.test(text)) return 'missing';
  return /^#[ \t]+\S/m.test(text) ? 'found' : 'no-heading';
}
