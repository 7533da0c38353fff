// Made-up loads with seeded noise, for the causes that are awkward to plant and those that mislead.
import { expect, test } from 'vitest';
import { seededRandom } from '../../src/stats/random.ts';
import { explained } from './explained.ts';

const TEXT = { element: 'h1', text: 'Tides', url: '', size: 9000 };
const image = (url) => ({ element: 'img.hero', text: '', url, size: 90_000 });

const request = (url, type, [start, firstByte, end], more) => ({
  ...{ url, type, start, firstByte, end, method: 'GET', status: 200, bytes: 5000, initiator: '/' },
  ...more,
});
const html = request('/', 'Document', [0, 300, 320]);

/** Each side is a load, or a function of the round that gives one. */
function explain(...sides) {
  const random = seededRandom(1);
  const samples = Array.from({ length: 12 }, (_, index) => index + 1).flatMap((round) =>
    sides.map((given, index) => {
      const { requests = [html], metrics, ...detail } = given.call ? given(round) : given;
      const noisy = (ms) => ms && ms + 12 * random();
      const times = { lcp: 600, fcp: 400, ttfb: 300, tbt: 0, ...metrics };
      const drift = noisy(1);
      return {
        ...{ version: 1, test: 'home', side: ['baseline', 'candidate'][index], round, attempt: 1 },
        metrics: {
          ...Object.fromEntries(Object.entries(times).map(([name, ms]) => [name, noisy(ms)])),
          cls: metrics?.cls ?? 0,
        },
        detail: {
          ...{ watchedMs: 2000, lcp: TEXT, consoleErrors: [], scripts: [], shifts: [], ...detail },
          requests: requests.map((each) => ({ ...each, end: each.end && each.end + drift })),
        },
      };
    }),
  );
  return explained(samples);
}

const kindsOf = ({ causes }) =>
  causes.map(({ kind, subject }) => `${kind} ${subject ?? ''}`.trim());

test('equal sides have no causes and no changes, though addresses and late requests vary', () => {
  const load = (salt) => (round) => ({
    requests: [
      html,
      request(`/api/now?t=${salt}${round}`, 'Fetch', [400, 550, 560]),
      ...((round + salt) % 3 === 0 ? [request(`/ad${salt}.png`, 'Image', [900, 950, 990])] : []),
    ],
  });
  const { causes, changes } = explain(load(1), load(2));
  expect({ causes, changes }).toEqual({
    causes: [],
    changes: { requests: [], scripts: [], shifts: [] },
  });
});

test('when nothing else differs, it says that it does not know', () => {
  const [cause] = explain({}, { metrics: { tbt: 200 } }).causes;
  expect(cause).toMatchObject({ kind: 'unknown', amount: null });
  expect(cause.text).toMatch(/^TBT \+2\d\d ms: the samples do not show a single cause\.$/);
});

test('a script that merely ends before a later paint is not blamed for it', () => {
  const requests = [html, request('/chat.js', 'Script', [330, 500, 1050])];
  expect(kindsOf(explain({ requests }, { requests, metrics: { lcp: 1100 } }))).toEqual(['idle h1']);
});

test('a file that grew but arrives after the paint is listed, and not blamed', () => {
  const below = (bytes, end) => [html, request('/map.js', 'Script', [330, 500, end], { bytes })];
  const result = explain(
    { requests: below(9000, 1300) },
    { requests: below(99_000, 1800), metrics: { lcp: 1000 } },
  );
  expect(kindsOf(result)).toEqual(['idle h1']);
  expect(result.changes.requests).toMatchObject([{ name: 'map.js', kinds: ['grown', 'delayed'] }]);
});

test('a new redirect is told from a slow server', () => {
  const requests = [
    request('/', 'Document', [0, 300, 300], { status: 302 }),
    request('/en', 'Document', [300, 460, 480]),
  ];
  const result = explain({}, { requests, metrics: { ttfb: 460, fcp: 560, lcp: 760 } });
  expect(result.causes).toMatchObject([{ kind: 'redirect', alsoExplains: ['fcp'] }]);
});

test('two causes are both given, the larger first', () => {
  const hero = (delay, end, bytes) => [
    request('/', 'Document', [0, 300 + delay, 320 + delay]),
    request('/hero.jpg', 'Image', [330 + delay, 480 + delay, end], { bytes }),
  ];
  const lcp = image('/hero.jpg');
  const result = explain(
    { lcp, requests: hero(0, 580, 20_000) },
    { lcp, requests: hero(200, 1180, 100_000), metrics: { ttfb: 500, fcp: 600, lcp: 1200 } },
  );
  expect(kindsOf(result)).toEqual(['request-size hero.jpg', 'first-byte']);
});

test('an image that is asked for later, as when it becomes lazy', () => {
  const load = (start) => ({
    lcp: image('/hero.jpg'),
    requests: [html, request('/hero.jpg', 'Image', [start, start + 150, start + 250])],
    metrics: { lcp: start + 270 },
  });
  const result = explain(load(330), load(730));
  expect(kindsOf(result)).toEqual(['request-late hero.jpg']);
  expect(result.lcpPhases.loadDelay.delta).toBeGreaterThan(380);
});

test('a background image that is late because its stylesheet grew', () => {
  const load = (bytes, end) => ({
    lcp: image('/hero.jpg'),
    requests: [
      html,
      request('/app.css', 'Stylesheet', [330, 480, end], { bytes, renderBlocking: true }),
      request('/hero.jpg', 'Image', [end + 20, end + 170, end + 300], { initiator: '/app.css' }),
    ],
    metrics: { fcp: end + 40, lcp: end + 330 },
  });
  expect(kindsOf(explain(load(5000, 500), load(85_000, 900)))).toEqual(['request-size app.css']);
});

test('a new largest element', () => {
  const requests = [html, request('/banner.jpg', 'Image', [330, 480, 1400], { bytes: 180_000 })];
  const [cause] = explain(
    {},
    { lcp: image('/banner.jpg'), requests, metrics: { lcp: 1420 } },
  ).causes;
  expect(cause.text).toContain(
    'the largest element was `h1`, and is now `img.hero`, an image of 180 kB',
  );
});

test('a shift that follows no response names its element', () => {
  const shifts = [{ at: 1500, value: 0.2, elements: ['main', 'footer'] }];
  expect(kindsOf(explain({}, { shifts, metrics: { cls: 0.2 } }))).toEqual(['shift main']);
});

test('TBT that rose only because the first paint came sooner is not put on a script', () => {
  const scripts = [{ url: '/', ms: 300 }];
  const result = explain(
    { scripts, metrics: { fcp: 700, lcp: 700 } },
    { scripts, metrics: { fcp: 380, lcp: 700, tbt: 250 } },
  );
  expect(result.causes[0]).toMatchObject({ metric: 'tbt', kind: 'paint-order' });
});

test('when only the size moved, that is explained', () => {
  const extra = request('/chart-B4x_k9Qz.js', 'Script', [700, 850, 1300], { bytes: 90_000 });
  const result = explain(
    { metrics: { jsBytes: 1000, totalBytes: 6000 } },
    { requests: [html, extra], metrics: { jsBytes: 91_000, totalBytes: 96_000 } },
  );
  expect(result.causes.map(({ text }) => text)).toEqual([
    'JavaScript +90 kB: `chart.js` (90 kB) is new.',
  ]);
});
