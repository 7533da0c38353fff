// Just enough of GitHub's REST API: patience with its rate limits, and pages.
import { setTimeout as sleep } from 'node:timers/promises';
import type { RunContext } from '../../system/context.ts';
import { cannotMeasure, messageOf } from '../../system/errors.ts';

const TRIES = 3;
const TIMEOUT_MS = 30_000;
/** What GitHub asks for when a limit names no time. */
const USUAL_WAIT_SECONDS = 60;
/** A job is billed while it waits, and the summary says all that the comment would. */
const LONGEST_WAIT_SECONDS = 120;
const MOST_PAGES = 100;

interface Reply {
  status: number;
  headers: Headers;
  json: unknown;
}

export type Api = ReturnType<typeof githubApi>;

export function githubApi(baseUrl: string, token: string, { signal, onProgress }: RunContext) {
  const base = baseUrl.replace(/\/+$/, '');

  async function send(method: string, url: string, body?: object): Promise<Reply> {
    try {
      const response = await fetch(url, {
        method,
        headers: {
          accept: 'application/vnd.github+json',
          authorization: `Bearer ${token}`,
          'content-type': 'application/json',
          'user-agent': 'cwv-harness',
        },
        body: body && JSON.stringify(body),
        signal: AbortSignal.any([signal, AbortSignal.timeout(TIMEOUT_MS)]),
      });
      const json = await response.json().catch(() => null);
      return { status: response.status, headers: response.headers, json };
    } catch (error) {
      signal.throwIfAborted();
      const cause = messageOf((error as Error).cause ?? error).replaceAll(token, '[masked]');
      const message = `GitHub did not answer: ${cause}.`;
      throw cannotMeasure('GITHUB_UNREACHABLE', message, 'Check the network and GITHUB_API_URL.');
    }
  }

  async function ask(method: string, url: string, body?: object): Promise<Reply> {
    for (let tries = 1; ; tries++) {
      const reply = await send(method, url, body);
      if (reply.status < 300) return reply;
      // A POST that ended in a server error may have gone through, and must not be made twice.
      const mayRepeat = reply.status >= 500 && method !== 'POST';
      const seconds = mayRepeat ? tries : rateLimitSeconds(reply);
      if (seconds === null || seconds > LONGEST_WAIT_SECONDS || tries === TRIES) {
        throw refusal(reply);
      }
      onProgress({
        kind: 'note',
        message: `GitHub answered ${reply.status}. Waiting ${seconds} s.`,
      });
      await sleep(seconds * 1000, undefined, { signal });
    }
  }

  return {
    async request<Answer>(method: string, path: string, body?: object): Promise<Answer> {
      return (await ask(method, base + path, body)).json as Answer;
    },

    async *list<Item>(path: string): AsyncGenerator<Item> {
      let url: string | undefined = `${base}${path}?per_page=100`;
      for (let page = 0; url; page++) {
        // The token goes to the API's own host and no other.
        const isOurs: boolean = url.startsWith(`${new URL(base).origin}/`) && page < MOST_PAGES;
        const reply: Reply | null = isOurs ? await ask('GET', url) : null;
        if (!Array.isArray(reply?.json)) {
          const message = `${path} is not a list of at most ${MOST_PAGES} pages on ${base}.`;
          throw cannotMeasure('GITHUB_REFUSED', message, 'Check GITHUB_API_URL.');
        }
        yield* reply.json;
        url = /<([^>]+)>;\s*rel="next"/.exec(reply.headers.get('link') ?? '')?.[1];
      }
    },
  };
}

const reasonIn = ({ json }: Reply) => String((json as { message?: string } | null)?.message ?? '');

/** Null unless this is a rate limit. A 403 may be one, or a want of permission. */
function rateLimitSeconds(reply: Reply): number | null {
  const { status, headers } = reply;
  if (status !== 403 && status !== 429) return null;
  const retryAfter = headers.get('retry-after') ?? '';
  if (/^\d+$/.test(retryAfter)) return Number(retryAfter);
  const resetAt = Number(headers.get('x-ratelimit-reset'));
  if (headers.get('x-ratelimit-remaining') === '0' && resetAt) {
    return Math.max(1, Math.ceil(resetAt - Date.now() / 1000));
  }
  return status === 429 || /rate limit/i.test(reasonIn(reply)) ? USUAL_WAIT_SECONDS : null;
}

function refusal(reply: Reply) {
  const { status } = reply;
  const message = `GitHub answered ${status}: ${reasonIn(reply).replace(/\.$/, '') || 'no reason'}.`;
  if (status >= 500 || rateLimitSeconds(reply) !== null) {
    return cannotMeasure('GITHUB_BUSY', message, 'The next run will try again.');
  }
  if (status === 403) {
    const nextStep =
      'The token of a fork or of Dependabot is read-only. Any other needs `pull-requests: write`.';
    return cannotMeasure('GITHUB_READ_ONLY', message, nextStep);
  }
  const code = { 404: 'GITHUB_NOT_FOUND', 422: 'GITHUB_INVALID' }[status] ?? 'GITHUB_REFUSED';
  return cannotMeasure(code, message, 'Check the token, the repository and the pull request.');
}
