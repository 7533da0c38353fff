import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fileName } from '../../src/verdict/causes/file-names.ts';
import { matchRequests } from '../../src/verdict/causes/matching.ts';

const file = (url, bytes = 1000, type = 'Script') => ({ url, bytes, type });
const pairs = (before, after) =>
  matchRequests(before, after).map(({ baseline, candidate }) => [baseline?.url, candidate?.url]);

test.each([
  ['Vite', '/assets/index-BvQk_m-o.js', '/assets/index-Dx-3aPq9.js', 'index.js'],
  ['esbuild', '/main-5INURTSO.js', '/main-QKXWZLTA.js', 'main.js'],
  ['webpack', '/js/main.3f2a9c1b.chunk.js', '/js/main.77e0d41a.chunk.js', 'main.chunk.js'],
  ['Next.js', '/app/page-0f8a7b6c5d4e3f21.js', '/app/page-9a1b2c3d4e5f6a7b.js', 'page.js'],
  ['Rails', `/app-${'a1'.repeat(32)}.js`, `/app-${'b2'.repeat(32)}.js`, 'app.js'],
  ['Turbopack', '/chunks/0cz1d0mv5g_q7.js', '/chunks/1k~9x-w2ab.4r.js', '1k~9x-w2ab.4r.js'],
  [
    'Turbopack, by chance like words,',
    '/12_abcdefg1xy.js',
    '/3-k2j9d0abcde.js',
    '3-k2j9d0abcde.js',
  ],
  ['Nuxt', '/_nuxt/CwZ9xTqB.js', '/_nuxt/B4x_k9Qz.js', 'B4x_k9Qz.js'],
  ['a build id', '/Xk3pQ9aLm2/_manifest.js', '/p0Ww8RtYb7/_manifest.js', '_manifest.js'],
  ['a query', '/theme.js?ver=6.4', '/theme.js?ver=6.5', 'theme.js'],
  ['a CDN', 'https://a.cdn.test/app.js', 'https://b.cdn.test/app.js', 'b.cdn.test/…/app.js'],
  [
    'an image optimiser',
    '/_next/image?url=%2Fmedia%2Fhero.1a2b3c4d.jpg&w=828',
    '/_next/image?url=%2Fmedia%2Fhero.9f8e7d6c.jpg&w=828',
    'hero.jpg',
  ],
])('a file is known under the names that %s gives it', (_, before, after, name) => {
  expect(pairs([file('/x.js'), file(before)], [file(after)])).toEqual([
    [before, after],
    ['/x.js', undefined],
  ]);
  expect(fileName(after)).toBe(name);
});

test.each([
  ['/vendor-charting.js', '/vendor-reactdom.js'],
  ['/Inter-SemiBold.woff2', '/Inter-Regular.woff2'],
  ['/hero-1920x1080.jpg', '/hero-1280x720.jpg'],
  ['/cart-B4x_k9Qz.js', '/chat-B4x_k9Qz.js'],
  ['/_next/image?url=%2Fa.jpg', '/_next/image?url=%2Fb.jpg'],
])('%s and %s are two files', (before, after) => {
  expect(pairs([file(before)], [file(after)])).toHaveLength(2);
});

test('among nameless chunks, the one that has no twin in size is the new one', () => {
  const before = [file('/c/0a1b2c3d4e.js', 70_000), file('/c/5f6a7b8c9d.js', 4000)];
  const after = [
    file('/c/1111aaaa22.js', 30_000),
    file('/c/3333bbbb44.js', 4100),
    file('/c/5555cccc66.js', 71_000),
  ];
  expect(pairs(before, after).map(([twin]) => twin)).toEqual([
    undefined,
    before[1].url,
    before[0].url,
  ]);
});

test('whatever the addresses, each request is listed once and an equal one is its twin', () => {
  const files = fc.uniqueArray(fc.oneof(fc.webPath(), fc.webUrl(), fc.string()));
  const property = fc.property(files, files, fc.nat(), (shared, own, bytes) => {
    const before = shared.map((url) => file(url));
    const after = [...own.filter((url) => !shared.includes(url)), ...shared].map((url) =>
      file(url, bytes),
    );
    const matches = matchRequests(before, after);
    expect(matches.map(({ candidate }) => candidate)).toEqual(after);
    const twins = matches.filter(({ baseline }) => baseline);
    expect(twins.map(({ baseline }) => baseline.url)).toEqual(shared);
    expect(twins.map(({ candidate }) => candidate.url)).toEqual(shared);
    for (const { url } of after) expect(typeof fileName(url)).toBe('string');
  });
  fc.assert(property, { seed: 6 });
});
