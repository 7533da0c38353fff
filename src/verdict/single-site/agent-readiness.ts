// Whether a crawler or an agent can read a page, find it and use it. Most of them run no scripts.
import type { AgentCheck } from './schema.ts';

/** What one state of a page's HTML holds. */
export interface PageFacts {
  words: string[];
  links: string[];
  title: string;
  description: string;
  /** Types named in JSON-LD, microdata or RDFa. */
  dataTypes: string[];
  brokenDataBlocks: number;
}

export interface AgentEvidence {
  /** As the server sends it, and once its scripts have run. */
  served: PageFacts;
  rendered: PageFacts;
  /** Null if the page could not be scanned. */
  unnamedControls: number | null;
  robots: { state: 'found' | 'missing' | 'unreachable'; blocked: string[] };
  sitemap: { pages: number; listsPage: boolean } | null;
  llmsTxt: 'found' | 'missing' | 'no-heading';
}

/** The names by which they ask robots.txt. */
export const AI_CRAWLERS = {
  training: [
    'GPTBot',
    'ClaudeBot',
    'Google-Extended',
    'Applebot-Extended',
    'CCBot',
    'meta-externalagent',
  ],
  answering: [
    'OAI-SearchBot',
    'Claude-SearchBot',
    'PerplexityBot',
    'ChatGPT-User',
    'Claude-User',
    'Perplexity-User',
  ],
};

/** Scripts add a cookie notice or a counter to most pages, which hides nothing that matters. */
const ENOUGH_PRESENT = 0.8;

type Result = Omit<AgentCheck, 'id'>;

export function judgeAgentReadiness(evidence: AgentEvidence): AgentCheck[] {
  const { served, rendered, unnamedControls } = evidence;
  return [
    { id: 'content', ...presence('words', served.words, rendered.words) },
    { id: 'links', ...presence('links', served.links, rendered.links) },
    { id: 'title', ...label('title', served.title, rendered.title) },
    { id: 'description', ...label('description', served.description, rendered.description) },
    { id: 'structured-data', ...structuredData(served, rendered) },
    { id: 'named-controls', ...namedControls(unnamedControls) },
    { id: 'robots', ...robots(evidence.robots) },
    { id: 'sitemap', ...sitemap(evidence.sitemap) },
    { id: 'llms-txt', ...LLMS_TXT[evidence.llmsTxt] },
  ];
}

function presence(noun: string, served: string[], rendered: string[]): Result {
  const known = new Set(served);
  const counts = {
    withoutJavaScript: rendered.filter((each) => known.has(each)).length,
    total: rendered.length,
  };
  if (counts.total === 0) return { status: 'info', text: `The page has no ${noun}.`, counts };
  return {
    status: counts.withoutJavaScript >= ENOUGH_PRESENT * counts.total ? 'pass' : 'warn',
    text: `Of the page's ${noun}, ${counts.withoutJavaScript} in ${counts.total} are there without JavaScript.`,
    counts,
  };
}

function label(noun: string, served: string, rendered: string): Result {
  if (served) return { status: 'pass', text: `The ${noun} is "${served}".` };
  const text = rendered ? `Only JavaScript sets the ${noun}.` : `The page has no ${noun}.`;
  return { status: 'warn', text };
}

function structuredData(served: PageFacts, rendered: PageFacts): Result {
  if (served.brokenDataBlocks + rendered.brokenDataBlocks > 0) {
    return { status: 'warn', text: 'A JSON-LD block is not valid JSON.' };
  }
  if (served.dataTypes.length > 0) {
    return { status: 'pass', text: `Structured data describes ${served.dataTypes.join(', ')}.` };
  }
  return rendered.dataTypes.length > 0
    ? { status: 'warn', text: 'Only JavaScript adds the structured data.' }
    : { status: 'info', text: 'The page has no structured data.' };
}

function namedControls(unnamed: number | null): Result {
  if (unnamed === null) return { status: 'info', text: 'The controls could not be scanned.' };
  const text =
    unnamed === 0
      ? 'Every link, button and field has a name.'
      : `Links, buttons or fields with no name for an agent to go by: ${unnamed}.`;
  return { status: unnamed === 0 ? 'pass' : 'warn', text, counts: { unnamed } };
}

function robots({ state, blocked }: AgentEvidence['robots']): Result {
  if (state === 'unreachable') {
    return { status: 'warn', text: 'robots.txt cannot be read, which tells crawlers to stay out.' };
  }
  const counts = { blocked: blocked.length };
  if (blocked.length === 0) {
    const text =
      state === 'found'
        ? 'robots.txt lets AI crawlers read this page.'
        : 'There is no robots.txt, so every crawler is allowed.';
    return { status: 'pass', text, counts };
  }
  const answering = blocked.filter((name) => AI_CRAWLERS.answering.includes(name));
  const text =
    answering.length > 0
      ? `robots.txt keeps this page from AI search and assistants: ${answering.join(', ')}.`
      : `robots.txt keeps this page from training crawlers only: ${blocked.join(', ')}.`;
  return { status: answering.length > 0 ? 'warn' : 'info', text, counts };
}

function sitemap(found: AgentEvidence['sitemap']): Result {
  if (!found) return { status: 'warn', text: 'The site has no sitemap.' };
  return {
    status: found.listsPage ? 'pass' : 'info',
    text: `The sitemap ${found.listsPage ? 'lists' : 'does not list'} this page.`,
    counts: { pages: found.pages },
  };
}

const LLMS_TXT: Record<AgentEvidence['llmsTxt'], Result> = {
  found: { status: 'pass', text: 'The site has an llms.txt.' },
  missing: { status: 'info', text: 'The site has no llms.txt.' },
  'no-heading': { status: 'warn', text: 'llms.txt lacks its `# Name` heading.' },
};
