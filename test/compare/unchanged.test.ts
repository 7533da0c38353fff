import { setTimeout as sleep } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import { describe, expect, onTestFinished, test } from 'vitest';
import { Anonymiser } from '../../src/compare/unchanged/likeness.ts';
import { pairRequests } from '../../src/compare/unchanged/pairing.ts';
import { TwinServers } from '../../src/compare/unchanged/twin-servers.ts';
import { sum } from '../../src/stats/summary.ts';
import { isSameTime, serverMarginOf } from '../../src/verdict/server-times.ts';
import { planTiming, replanFor } from '../../src/verdict/timing-plan.ts';
import { ARTICLE, after, serveRoutes } from '../support/sites.ts';

/** Resolves to the doubt, or to 'alike'. The default margin is too wide for noise to cross. */
async function compareServers(one, other, { marginMs = 5000, status = 200 } = {}) {
  const [baseline, candidate] = await Promise.all(
    [one, other].map((each) => serveRoutes({ '/': each })),
  );
  onTestFinished(() => Promise.all([baseline.close(), candidate.close()]));
  const servers = new TwinServers({ baseline, candidate }, marginMs, new AbortController().signal);
  const ask = ({ url }) => ({ method: 'GET', url: `${url}/`, headers: {}, status });
  const request = { key: '/', baseline: ask(baseline), candidate: ask(candidate) };
  return servers
    .comparePage(request)
    .then(() => servers.compareRequests([request]))
    .then(
      () => 'alike',
      ({ message }) => message,
    );
}

const withHeaders =
  (headers, body = ARTICLE) =>
  (_, response) => {
    response.writeHead(200, headers).end(body);
  };
const zipped = (text, level) =>
  withHeaders({ 'content-encoding': 'gzip' }, gzipSync(text, { level }));
const nextPage = (id, text = '') =>
  String.raw`<script src="/_next/a.js"></script>\"b\":\"${id}\"${text}`;
const LONG = ARTICLE.repeat(20);

describe('two servers', () => {
  test.for([
    [
      'dates and validators',
      withHeaders({ etag: 'a', expires: '1' }),
      withHeaders({ etag: 'b', expires: '2' }),
    ],
    ['a build id', zipped(nextPage('aaaaaaaaaa')), zipped(nextPage('bcdefghijk'))],
    ['their own address', ...Array(2).fill(({ headers }) => `<a href="//${headers.host}/">`)],
  ])('may differ in %s', async ([, one, other]) => {
    expect(await compareServers(one, other)).toBe('alike');
  });

  const everyThird = () => {
    let count = 0;
    return () => (++count % 3 === 0 ? 'heavy' : 'light');
  };
  test.for([
    [
      'a header',
      withHeaders({ 'cache-control': 'max-age=9' }),
      withHeaders({ 'cache-control': 'no-store' }),
      'headers',
    ],
    ['a validator that is dropped', withHeaders({ etag: 'a' }), withHeaders({}), 'headers'],
    [
      'early hints',
      ARTICLE,
      (_, response) => response.writeEarlyHints({ link: '</a.css>; rel=preload' }) ?? ARTICLE,
      'headers',
    ],
    [
      'a byte beside a build id',
      nextPage('aaaaaaaaaa', '1'),
      nextPage('bcdefghijk', '2'),
      'content',
    ],
    ['how well they compress', zipped(LONG, 9), zipped(LONG, 0), 'content'],
    ['one answer in three', 'light', everyThird(), 'content'],
  ])('may not differ in %s', async ([, one, other, part]) => {
    expect(await compareServers(one, other)).toBe(`/ differs in its ${part}`);
  });

  test('may not differ in a delay, or in where a stream pauses', async () => {
    const paused = (first, rest) => async (_, response) => {
      response.write(first);
      return sleep(80, rest);
    };
    const doubts = await Promise.all([
      compareServers(ARTICLE, after(80, ARTICLE), { marginMs: 10 }),
      compareServers(paused(`a${LONG}`, 'z'), paused('a', `${LONG}z`), { marginMs: 10 }),
    ]);
    expect(doubts).toEqual(Array(2).fill('the servers may differ in the time they take for /'));
  });

  test('prove nothing by refusing alike what the page was given', async () => {
    const refuse = (_, response) => void response.writeHead(403).end();
    expect(await compareServers(refuse, refuse)).toBe('/ cannot be asked for again');
  });
});

describe('the requests of two loads', () => {
  const pair = (one, other) => {
    const load = (host, lines) => ({
      origin: `http://${host}`,
      anonymiser: new Anonymiser([host]),
      exchanges: lines.map((line) => {
        const [method, address, type = 'fetch'] = line.split(' ');
        const url = new URL(address, `http://${host}`).href;
        return { method, url, type, ownHeaders: {}, headers: {} };
      }),
    });
    return pairRequests({ baseline: load('a:1', one), candidate: load('b:2', other) });
  };

  test('pair up in any order, without repeats, beacons and third parties', () => {
    const pairs = pair(
      ['GET /', 'GET /poll', 'GET /poll', 'POST /seen ping', 'POST //ads/?at=1'],
      ['GET /poll', 'GET /', 'POST //ads/?at=2'],
    );
    expect(pairs.map(({ candidate }) => candidate.url)).toEqual(['http://b:2/', 'http://b:2/poll']);
  });

  test.for([
    [['GET /', 'GET /a'], ['GET /'], '/a is asked for on the baseline alone'],
    [['GET /'], ['GET /', 'GET /a'], '/a is asked for on the candidate alone'],
    [['DELETE /a'], ['DELETE /a'], '/a may write'],
    [['GET //a:3/api'], ['GET //b:4/api'], 'different hosts'],
  ])('%j and %j are in doubt', ([one, other, doubt]) => {
    expect(() => pair(one, other)).toThrow(doubt);
  });
});

const CONFIG = { alpha: 0.05, maxRounds: 40, thresholds: {}, budgets: {} };
const pages = (count) => Array(count).fill({ hasSteps: false });

test('response times are the same within half the smallest threshold, with no far outlier', () => {
  const times = (gaps) => gaps.map((gap) => ({ baseline: 10, candidate: 10 + gap }));
  const jitter = [1, -2, 3, 0, -1, 2, -3, 1, 0, 2, -1, 4];
  expect(isSameTime(times([...jitter, 60]), 25)).toBe(true);
  expect(isSameTime(times([...jitter, 400]), 25)).toBe(false);
  expect(isSameTime(times([...jitter, 0].map((gap) => gap + 30)), 25)).toBe(false);
  expect(serverMarginOf(planTiming(CONFIG, pages(1)))).toBe(25);
  expect(serverMarginOf(planTiming({ ...CONFIG, thresholds: { ttfb: 8 } }, pages(1)))).toBe(4);
});

test('the tests that are sampled share the whole budget, and no more', () => {
  const replanned = replanFor(pages(2), pages(40), planTiming(CONFIG, pages(40)));
  const direct = planTiming(CONFIG, pages(2));
  expect(replanned.looks.map(({ rounds }) => rounds)).toEqual(
    direct.looks.map(({ rounds }) => rounds),
  );
  const spent = sum(replanned.looks.map(({ differenceAlpha }) => differenceAlpha));
  expect(2 * (4 * spent + replanned.intermittentAlpha)).toBeCloseTo(0.05, 10);
  expect(sum(replanned.looks.map(({ equivalenceAlpha }) => equivalenceAlpha))).toBeCloseTo(
    0.05,
    10,
  );
});
