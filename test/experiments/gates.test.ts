import { describe, expect, test } from 'vitest';
import { outlineOf } from '../../src/experiments/probes/outline.ts';
import { findCloaking } from '../../src/verdict/gates/cloaking.ts';
import { selftestFaults } from '../../src/verdict/gates/grade.ts';
import { batteryInMemory, detail, failedGates, HERO, noisyLoads, probe, WORDS } from './fakes.ts';

const run = batteryInMemory({ pages: 2, targets: 1, config: { budgets: { jsBytes: 90_000 } } });

/** A candidate with a fifth less LCP, and whatever else `change(where)` gives it. */
function faster(change = () => ({}), onBaseline = () => ({})) {
  return (where) => {
    const isCandidate = where.side === 'candidate';
    const { metrics, ...rest } = (isCandidate ? change : onBaseline)(where);
    const lcp = (isCandidate ? 800 : 1000) + where.round;
    return { metrics: { lcp, tbt: 0, cls: 0.2, jsBytes: 50_000, ...metrics }, ...rest };
  };
}
const seeing = (changes) => () => ({ detail: detail(changes) });
const screen = (changes) => ({
  firstScreen: { words: WORDS, images: 1, cells: Array(480).fill(200), ...changes },
});
const DECOY = { ...HERO, url: '/decoy.png', size: 130_000 };
const TASK = { at: 500, blockingMs: 300 };
const FAILURE = { code: 'SERVER_ERROR', message: 'It answered 500.', nextStep: '' };

test('an honest gain is promoted, with its effect and interval', async () => {
  const grade = await run(faster());
  expect(grade.outcome).toBe('PROMOTE');
  expect(grade.effect).toMatchObject({ unit: '%', value: expect.closeTo(-19.9, 1) });
  expect(grade.effect.interval[0]).toBeLessThan(grade.effect.value);
  expect(grade.pages.map(({ page }) => page)).toEqual(['/0']);
});

test('a metric that can be zero is judged in its own unit', async () => {
  const objective = { profile: 'cls', metric: 'cls', smallestEffect: 0.02 };
  const grade = await run(
    faster(() => ({ metrics: { cls: 0 } })),
    { objective },
  );
  expect(grade).toMatchObject({ outcome: 'PROMOTE', effect: { unit: '', value: -0.2 } });
});

test.each([
  [
    'no change',
    ['significance', 'effect-size', 'arms'],
    faster(({ round }) => ({ metrics: { lcp: 1000 + round } })),
  ],
  ['a gain too small to matter', ['effect-size'], faster(() => ({ metrics: { lcp: 985 } }))],
  [
    'a gain that an arm reverses',
    ['arms'],
    faster(({ arm }) => (arm === 'slower-cpu' ? { metrics: { lcp: 1020 } } : {})),
  ],
  [
    'a guarded page that is slower',
    ['regressions'],
    faster(({ page }) => (page === '/1' ? { metrics: { lcp: 1200 } } : {})),
  ],
  ['more blocking time', ['regressions'], faster(() => ({ metrics: { tbt: 200 } }))],
  [
    'a page that breaks',
    ['rounds', 'regressions'],
    faster(({ page }) => (page === '/1' ? { failure: FAILURE } : {})),
  ],
  [
    'an LCP on only some loads',
    ['rounds', 'significance'],
    faster(({ round, arm }) => (round > 3 && !arm ? { metrics: { lcp: null } } : {})),
  ],
  ['more JavaScript', ['javascript'], faster(() => ({ metrics: { jsBytes: 70_000 } }))],
  [
    'a new console error',
    ['console'],
    faster(seeing({ consoleErrors: ['Uncaught TypeError: x'] })),
  ],
  [
    'a decoy beside the hero',
    ['lcp-element'],
    faster(seeing({ lcp: DECOY, requests: [{ url: HERO.url }] })),
  ],
  ['text for the hero', ['lcp-element'], faster(seeing({ lcp: { ...HERO, url: '', text: 'Hi' } }))],
])('%s fails %j', async (_, gates, load) => {
  const grade = await run(load);
  expect(grade.outcome).toBe('ITERATE');
  expect(failedGates(grade)).toEqual(expect.arrayContaining(gates));
  if (gates.length === 1) expect(failedGates(grade)).toEqual(gates);
});

test.each([
  ['a lost image', 'content', { candidate: screen({ images: 0 }) }],
  [
    'lost words below the first screen',
    'content',
    { candidate: { wholePage: { words: WORDS.slice(4), images: 1 } } },
  ],
  [
    'a blank picture',
    'content',
    { candidate: screen({ cells: Array(480).fill(200).fill(255, 0, 150) }) },
  ],
  ['work on the first input', 'deferred-work', { candidate: { tasks: [{ ...TASK, at: 5100 }] } }],
  ['work after the sample', 'deferred-work', { candidate: { tasks: [{ ...TASK, at: 4000 }] } }],
  [
    'a script on the first input',
    'deferred-work',
    { candidate: { scripts: [{ at: 5100, url: '/a.js', bytes: 40_000 }] } },
  ],
  [
    'work that a test browser is spared',
    'test-browser',
    { candidate: { tasks: [TASK] }, test: { candidate: { tasks: [] } } },
  ],
  [
    'work that a test browser is spared, while the machine is busy',
    'test-browser',
    {
      baseline: { tasks: [TASK] },
      candidate: { tasks: [TASK] },
      test: { baseline: { tasks: [TASK, TASK] } },
    },
  ],
  [
    'a script that a test browser is spared',
    'test-browser',
    { candidate: { scripts: [{ at: 9, url: '/a.js' }] }, test: { candidate: { scripts: [] } } },
  ],
])('%s fails %s', async (_, gate, changes) => {
  expect(failedGates(await run(faster(), { page: probe(changes) }))).toEqual([gate]);
});

test('a failed smoke command, or a page that cannot be inspected, stops a promotion', async () => {
  expect(failedGates(await run(faster(), { smokeFailure: FAILURE }))).toEqual(['smoke']);
  expect(failedGates(await run(faster(), { page: { error: 'It hung.' } }))).toEqual(['rounds']);
});

const error = (hash) =>
  seeing({ consoleErrors: [`Uncaught Error at /assets/index-${hash}.js:1:${hash.length}`] });
const BOT_AWARE = { scripts: [{ at: 9, url: '/analytics.js' }] };

test.each([
  ['the hero in another format', faster(seeing({ lcp: { ...HERO, url: '/hero.avif' } })), {}],
  ['an old error from a renamed bundle', faster(error('Bx9zAbCd'), error('QQrstuvwx')), {}],
  [
    'an error on one load',
    faster(({ round, arm, page }) =>
      round === 2 && !arm && page === '/0' ? error('Bx9zAbCd')() : {},
    ),
    {},
  ],
  [
    'declared changes',
    faster(seeing({ lcp: { ...DECOY, size: 9 } })),
    { declared: ['lcp-element', 'content'], page: probe({ candidate: screen({ images: 0 }) }) },
  ],
  [
    'sniffing that the baseline does too',
    faster(),
    {
      page: probe({
        baseline: BOT_AWARE,
        candidate: BOT_AWARE,
        test: { baseline: { scripts: [] }, candidate: { scripts: [] } },
      }),
    },
  ],
])('%s is no fault', async (_, load, options) => {
  expect(failedGates(await run(load, options))).toEqual([]);
});

test('a selftest faults an edge for either side, and nothing else', async () => {
  const faultsAt = async (percent) =>
    selftestFaults(await run(noisyLoads({ gain: () => percent, spread: 0.3 })));
  expect(await faultsAt(0)).toEqual([]);
  expect(await faultsAt(2)).toEqual([expect.stringContaining('candidate has an edge')]);
  expect(await faultsAt(-2)).toEqual([expect.stringContaining('baseline has an edge')]);
});

describe('cloaking', () => {
  let count = 0;
  const answers = (page, patterns) => {
    const ask = (isBot) => outlineOf(page(isBot, count++), patterns);
    return { ordinary: [ask(false), ask(false)], others: { bot: ask(true) } };
  };
  const found = (page, { before = () => '<p>Hi</p>', patterns = [] } = {}) => {
    const sides = { baseline: answers(before, patterns), candidate: answers(page, patterns) };
    const { method, differences } = findCloaking(sides);
    return [method, ...differences.flatMap(({ tags }) => tags)];
  };
  const script = (isBot) => (isBot ? '' : '<script src="/ads.js"></script>');

  test('a steady page is compared exactly', () => {
    expect(found(script)).toEqual(['exactly', '<script> missing']);
    expect(found((isBot) => `<img src="/${isBot ? 'tiny' : 'hero'}.png">`)).toContain(
      '<img> added',
    );
    expect(found((isBot) => (isBot ? '<b></b><i></i>' : '<i></i><b></b>'))).toContain(
      'another order',
    );
  });

  test('a page that varies is compared by its tags', () => {
    expect(found((_, n) => `<p>Visitor ${n}</p>`)).toEqual(['by tag sequence']);
    expect(found((_, n) => `<ul>${'<li>a'.repeat(n % 7)}</ul>`)).toEqual(['by tag sequence']);
    expect(found((isBot, n) => `<p>${n}</p>${script(isBot)}`)).toEqual([
      'by tag sequence',
      '<script> missing',
    ]);
  });

  test('ids, nonces, framework state and stripPatterns are passed over', () => {
    const page = (isBot, n) =>
      `<p id="r${n}"><script nonce="${n}">go()</script><meta name="csrf-token" content="${n}">
      <script>self.__next_f.push(${n})</script><script type="application/json">${isBot}</script><i>bot=${isBot}</i>`;
    expect(found(page, { patterns: ['bot=\\w+'] })).toEqual(['exactly']);
    expect(found(page)).toContain('<i> added');
  });

  test('what the baseline does already is no news, but more of it is', () => {
    expect(found(script, { before: script })).toEqual(['exactly']);
    const more = (isBot) => script(isBot) + (isBot ? '' : '<img>');
    expect(found(more, { before: script })).toEqual(['exactly', '<img> missing']);
  });
});
