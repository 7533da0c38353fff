// GitHub's API for comments, on loopback, as its documentation describes it.
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { listenOnLoopback } from '../../src/system/listen.ts';

export const TOKEN = 'token-of-the-workflow';
const BOT = { login: 'github-actions[bot]', type: 'Bot' };
const DENIED = [403, { message: 'Resource not accessible by integration' }];

/** `user` owns the token. `interruptions` are `[method, status, headers, json]`, each answered once. */
export async function githubStandIn({
  comments = [],
  user = BOT,
  readOnly = false,
  longestBody = 65_536,
  interruptions = [],
} = {}) {
  const requests = [];
  const shown = (comment) => ({ ...comment, html_url: `${base}/pull/7#${comment.id}` });

  function answer(method, url, body) {
    const at = interruptions.findIndex(([wanted]) => wanted === method);
    if (at >= 0) {
      const [, status, headers, json = { message: 'Not now' }] = interruptions.splice(at, 1)[0];
      return [status, json, headers];
    }
    if (url.pathname === '/api/user') return user === BOT ? DENIED : [200, user];
    const isList = url.pathname === '/api/repos/shop/site/issues/7/comments';
    if (method === 'GET' && isList) {
      const size = Math.min(100, Number(url.searchParams.get('per_page') ?? 30));
      const page = Number(url.searchParams.get('page') ?? 1);
      const link = (number, rel) =>
        `<${url.origin}${url.pathname}?per_page=${size}&page=${number}>; rel="${rel}"`;
      const links = [link(1, 'first'), page * size < comments.length && link(page + 1, 'next')];
      const items = comments.slice((page - 1) * size, page * size).map(shown);
      return [200, items, { link: links.filter(Boolean).join(', ') }];
    }
    if (readOnly) return DENIED;
    if (body.length > longestBody) return [422, { message: 'Validation Failed' }];
    if (method === 'POST' && isList) {
      comments.push({ id: 9000 + comments.length, user, body });
      return [201, shown(comments.at(-1))];
    }
    const own = comments.find(
      ({ id }) => url.pathname === `/api/repos/shop/site/issues/comments/${id}`,
    );
    if (method === 'PATCH' && own) return [200, shown(Object.assign(own, { body }))];
    return [404, { message: 'Not Found' }];
  }

  const server = createServer(async (request, response) => {
    const { body = '' } = JSON.parse((await text(request)) || '{}');
    const [status, json, headers] =
      request.headers.authorization === `Bearer ${TOKEN}`
        ? answer(request.method, new URL(request.url, base), body)
        : [401, { message: 'Bad credentials' }];
    requests.push({ line: `${request.method} ${status}`, at: performance.now() });
    response.writeHead(status, headers).end(JSON.stringify(json));
  });
  const { port, close } = await listenOnLoopback(server);
  onTestFinished(close);
  const base = `http://127.0.0.1:${port}`;
  return {
    comments,
    requests,
    log: () => requests.map(({ line }) => line),
    env: { GITHUB_API_URL: `${base}/api`, GITHUB_REPOSITORY: 'shop/site', GITHUB_TOKEN: TOKEN },
  };
}

export function chatter(count) {
  const user = { login: 'someone', type: 'User' };
  return Array.from({ length: count }, (_, id) => ({ id, user, body: 'Looks good.' }));
}
