import { afterEach, expect, test, vi } from 'vitest';
import { updateComment } from '../../src/compare/github/comment.ts';
import { renderMarkdown } from '../../src/report/markdown.ts';
import { runContext } from '../../src/system/context.ts';
import { chatter, githubStandIn, TOKEN } from './github-stand-in.ts';
import { SLOWER, storeRun } from './stored-runs.ts';

afterEach(() => vi.unstubAllEnvs());

async function github(conditions) {
  const standIn = await githubStandIn(conditions);
  const env = { ...standIn.env, GH_TOKEN: '', GITHUB_EVENT_PATH: '' };
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
  return standIn;
}

const say = (words, request) =>
  updateComment({ render: () => words, pullRequest: 7, ...request }, runContext());

test('finds its comment on a later page, and updates it in place', async () => {
  const { comments, log } = await github({ comments: chatter(230) });
  expect((await say('first')).status).toBe('created');
  comments.push(...chatter(100));
  expect((await say('second')).status).toBe('updated');
  expect(comments.filter(({ body }) => /first|second/.test(body))).toEqual([comments[230]]);
  expect(comments[230].body).toMatch(/second$/);
  expect(log().slice(4)).toEqual(['GET 200', 'GET 200', 'GET 200', 'PATCH 200']);
});

test('keeps a comment for each title', async () => {
  const { comments } = await github();
  for (const title of ['shop', 'blog', 'shop']) await say(title, { title });
  expect(comments).toHaveLength(2);
});

test.each([undefined, { login: 'owner', type: 'User' }])(
  "leaves alone a person's copy of its comment, with the token of %o",
  async (user) => {
    const { comments } = await github({ user });
    await say('first');
    const copy = { ...chatter(1)[0], body: comments[0].body };
    comments.unshift(copy);
    await say('second');
    expect(comments.map(({ body }) => body.split('\n').at(-1))).toEqual(['first', 'second']);
  },
);

test('writes a new comment when its own has just been deleted', async () => {
  const { log } = await github({ interruptions: [['PATCH', 404]] });
  await say('first');
  await say('second');
  expect(log().slice(-2)).toEqual(['PATCH 404', 'POST 201']);
});

test('waits as long as a rate limit asks, be it a 429 or a 403', async () => {
  const { requests, log } = await github({
    interruptions: [
      ['GET', 403, { 'retry-after': '0' }],
      ['POST', 429, { 'retry-after': '1' }],
    ],
  });
  expect((await say('words')).status).toBe('created');
  expect(log()).toEqual(['GET 403', 'GET 200', 'POST 429', 'POST 201']);
  expect(requests[3].at - requests[2].at).toBeGreaterThan(990);
});

const inAnHour = { 'x-ratelimit-remaining': '0', 'x-ratelimit-reset': Date.now() / 1000 + 3600 };
const again = ['POST', 429, { 'retry-after': '0' }];

test.each([
  ['a read-only token', { readOnly: true }, 1, /403.*read-only/],
  ['a limit that lasts an hour', { interruptions: [['POST', 403, inAnHour]] }, 1, /next run/],
  ['a limit that does not end', { interruptions: [again, again, again] }, 3, /429/],
  ['a POST that may have gone through', { interruptions: [['POST', 502]] }, 1, /502/],
])('gives up on %s, and says why', async (_, conditions, posts, cause) => {
  const { log } = await github(conditions);
  const { status, message } = await say('words');
  expect(status).toBe('failed');
  expect(message).toMatch(cause);
  expect(message).not.toContain(TOKEN);
  expect(log().filter((line) => line.startsWith('POST'))).toHaveLength(posts);
});

test('follows no link to another host', async () => {
  const elsewhere = await githubStandIn();
  const link = `<${elsewhere.env.GITHUB_API_URL}/repos/shop/site/issues/7/comments>; rel="next"`;
  await github({ interruptions: [['GET', 200, { link }, []]] });
  expect((await say('words')).status).toBe('failed');
  expect(elsewhere.log()).toEqual([]);
});

test.each([
  [65_536, ['GET 200', 'POST 201']],
  [20_000, ['GET 200', 'POST 422', 'POST 201']],
])('a large run fits in %i characters, worst first', async (longestBody, expected) => {
  const { comments, log } = await github({ longestBody });
  const { report } = await storeRun({ '/same': {}, '/slow': SLOWER });
  const [same, slow] = report.tests;
  const large = { ...report, tests: [...Array(3000).fill(same), slow] };
  await say('', { render: (maxBytes) => renderMarkdown(large, { maxBytes }) });
  expect(log()).toEqual(expected);
  expect(comments[0].body).toMatch(/### \/slow on phone.*\d+ more tests\.\n\n<\/details>$/s);
});

test('has nothing to do without a pull request, and refuses to go on without a token', async () => {
  const { log } = await github();
  expect((await say('words', { pullRequest: undefined })).status).toBe('no pull request');
  vi.stubEnv('GITHUB_TOKEN', '');
  await expect(say('words')).rejects.toMatchObject({ code: 'NO_GITHUB_ACCESS' });
  expect(log()).toEqual([]);
});
