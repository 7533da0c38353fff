// When two spellings are the same page.
import { unescape as percentDecode } from 'node:querystring';
import { pagePath } from '../config/pages.ts';

interface Identity {
  /** The path, and the route of a site that routes by its hash. */
  route: string;
  parameters: string[];
}

function identityOf(typed: string): Identity {
  const path = pagePath(typed.trim().replace(/^[a-z][a-z\d+.-]*:\/\/[^/?#]*/i, ''));
  const { pathname, searchParams, hash } = new URL(path, 'http://site.invalid');
  const hashRoute = /^#!?\//.test(hash) ? hash.replace(/^#!?|\?.*/g, '') : '';
  return {
    route: [pathname, hashRoute].map(plainRoute).join('#'),
    parameters: [...searchParams].map((pair) => pair.join('=').toLowerCase()).sort(),
  };
}

/** Servers answer all of these alike: letter case, escapes, extra slashes, `.html`, `/index.html`. */
function plainRoute(path: string): string {
  const steps: string[] = [];
  for (const step of percentDecode(path).normalize('NFC').toLowerCase().split(/[/\\]/)) {
    if (step === '..') steps.pop();
    else if (step && step !== '.') steps.push(step.replace(/;.*/, ''));
  }
  return steps.join('/').replace(/(^|\/)index(\.\w+)?$|\.html?$/, '');
}

/** Equal for all spellings of one page. */
export function pageKey(typed: string): string {
  return JSON.stringify(identityOf(typed));
}

/**
 * Returns a search for the page that a spelling means. An added parameter makes no new page
 * (`/pricing?x=1` is `/pricing`) unless one of `pages` has it.
 */
export function pageFinder(pages: readonly string[]): (typed: string) => string | undefined {
  const known = pages
    .map((page) => ({ page, ...identityOf(page) }))
    .sort((a, b) => b.parameters.length - a.parameters.length);
  return (typed) => {
    const { route, parameters } = identityOf(typed);
    return known.find(
      (each) => each.route === route && each.parameters.every((one) => parameters.includes(one)),
    )?.page;
  };
}
