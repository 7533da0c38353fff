import { describe, expect, test } from 'vitest';
import { addressOn, otherPage } from '../../src/browser/addresses.ts';
import { longestPauseOf, settlesAt } from '../../src/browser/settling.ts';
import { stepTimes } from '../../src/browser/step-times.ts';
import { loadVitals, slowestInteraction, worstShifts } from '../../src/browser/vitals.ts';

const opened = (at = 0) => [
  { kind: 'document', at },
  { kind: 'ready', at: at + 400, firstByteAt: at + 300 },
  { kind: 'paint', at: at + 500, isContentful: true },
  { kind: 'lcp', at: at + 500, size: 100 },
];
const task = (at, durationMs) => ({ kind: 'task', at, durationMs });
const shift = (at, value, hadRecentInput = false) => ({ kind: 'shift', at, value, hadRecentInput });
const click = (at, durationMs, interactionId = at) => ({
  kind: 'event',
  type: 'click',
  element: 'button',
  at,
  durationMs,
  interactionId,
  processingStartAt: at + 10,
  processingEndAt: at + durationMs - 20,
});

describe('metrics', () => {
  test('TBT counts what lies past 50 ms in each task, from first paint on', () => {
    const events = [...opened(), task(100, 300), task(450, 200), task(900, 80)];
    expect(loadVitals(events).metrics).toEqual({ lcp: 500, fcp: 500, ttfb: 300, tbt: 130 });
  });

  test('a redirect by script counts towards the load', () => {
    expect(loadVitals([...opened(), ...opened(1000)]).metrics.lcp).toBe(1500);
  });

  test('CLS is the worst burst: under 1 s apart, and 5 s in all', () => {
    const apart = [shift(600, 0.1), shift(1500, 0.1), shift(2600, 0.15)];
    expect(worstShifts([...opened(), ...apart]).value).toBeCloseTo(0.2);
    const endless = Array.from({ length: 20 }, (_, index) => shift(600 + 900 * index, 0.1));
    expect(worstShifts([...opened(), ...endless]).value).toBeCloseTo(0.6);
  });

  test('only real input excuses a shift', () => {
    const events = [
      ...opened(),
      shift(600, 0.1, true),
      { kind: 'input', at: 700 },
      shift(800, 0.5, true),
    ];
    expect(worstShifts(events).value).toBe(0.1);
  });

  test('INP is the slowest interaction of any document, in phases', () => {
    const events = [
      ...opened(),
      click(900, 104),
      click(1500, 600),
      ...opened(3000),
      click(4000, 48),
    ];
    expect(slowestInteraction(events)).toEqual({
      durationMs: 600,
      interaction: {
        type: 'click',
        element: 'button',
        inputDelayMs: 10,
        processingMs: 570,
        presentationMs: 20,
      },
    });
    expect(slowestInteraction(opened())).toBeNull();
  });

  test('a step runs from its input to the last change that follows it', () => {
    const annotations = [
      { name: 'open', at: 1000 },
      { name: 'wait', at: 2500 },
    ];
    const events = [{ kind: 'input', at: 1100 }, click(1100, 48), { kind: 'mutation', at: 1700 }];
    expect(stepTimes(annotations, events, 2800)).toEqual({ 'step:open': 600, 'step:wait': 300 });
  });
});

describe('the end of a load', () => {
  const expected = { activeMs: 500, lcpSize: 100, endless: new Set(['/poll']) };
  const request = (type, more) => ({
    url: 'http://a/x',
    type,
    priority: 'Low',
    startedAt: 450,
    endedAt: null,
    ...more,
  });
  const end = (load, expectation, now = 1000) =>
    settlesAt(
      { startedAt: 0, events: opened(), requests: [], timers: [], patienceMs: 2000, ...load },
      expectation,
      now,
    );

  test('a warm-up waits for quiet, and a timed load hardly at all', () => {
    expect([end({}, null), end({}, expected)]).toEqual([2500, 620]);
  });

  test('a timed load is watched for as long as the slower side needed', () => {
    expect(end({}, { ...expected, activeMs: 4000 })).toBe(4120);
  });

  test('a timed load that runs late is watched for longer, and one on a warmer server for less', () => {
    const after = (landmarks) => end({}, { ...expected, activeMs: 2000, landmarks });
    expect([after([300, 200]), after([1300, 1400])]).toEqual([2320, 1120]);
  });

  test('a page that pauses little is not held to a slow warm-up; one with a late timer is', () => {
    const after = (pauseMs) => end({}, { ...expected, activeMs: 4000, pauseMs });
    expect([after(80), after(3500)]).toEqual([720, 4120]);
  });

  test('a pause is time before the last activity with nothing under way', () => {
    const task = (at, durationMs) => ({ kind: 'task', at, durationMs });
    const pauseOf = (tasks, requests) =>
      longestPauseOf(
        { startedAt: 0, events: [...opened(), ...tasks], requests, timers: [], patienceMs: 2000 },
        expected,
        9000,
      );
    const script = request('Script', { startedAt: 0, endedAt: 2900 });
    expect(pauseOf([task(3000, 100)], [])).toBe(2500);
    expect(pauseOf([task(3000, 100)], [script])).toBe(100);
    expect(pauseOf([task(3000, 900), task(4200, 60)], [script])).toBe(300);
  });

  test('a timed load that has not reached its content turns patient', () => {
    expect(end({}, { ...expected, lcpSize: 150 })).toBe(2500);
    expect(end({}, { ...expected, lcpSize: 5000 })).toBe(10_500);
  });

  test.each([
    ['a fetch', request('Fetch'), Infinity],
    ['a script', request('Script'), Infinity],
    ['an image on screen', request('Image', { priority: 'High' }), Infinity],
    ['an image off screen', request('Image'), 620],
    ['a known long poll', request('Fetch', { url: 'http://a/poll?t=2' }), 620],
    ['an event stream', request('EventSource'), 620],
    ['a later background call', request('Fetch', { startedAt: 600 }), 620],
  ])('a timed load with %s in flight', (_, pending, endsAt) => {
    expect(end({ requests: [pending] }, expected)).toBe(endsAt);
  });

  test('a warm-up waits for a timer of a few seconds, but not for a long one', () => {
    expect(
      end(
        {
          timers: [
            [400, 4400],
            [400, 60_000],
          ],
        },
        null,
      ),
    ).toBe(4900);
  });

  test('a page that never rests is sampled for a while, not for ever', () => {
    const tasks = Array.from({ length: 30 }, (_, index) => task(600 + 500 * index, 60));
    expect(end({ events: [...opened(), ...tasks] }, null, 16_000)).toBe(5500);
  });
});

test.each([
  ['http://a:1/', '/pricing', 'http://a:1/pricing'],
  ['http://a:1/app', '/', 'http://a:1/app'],
  ['http://a:1/app/', '/pricing?x=1', 'http://a:1/app/pricing?x=1'],
  ['http://a:1/docs/index.html?preview=1', '/b.html', 'http://a:1/docs/b.html?preview=1'],
  ['http://me:pw@a:1/', '/', 'http://a:1/'],
])('%s and the page %s', (site, path, address) => {
  expect(addressOn(site, path)).toBe(address);
});

test('another spelling of a page is not another page', () => {
  expect(otherPage('http://a.org/docs', 'https://www.a.org/docs/index.html?x#top')).toBeUndefined();
  expect(otherPage('http://a.org/docs', 'http://a.org/home?x=1')).toBe('http://a.org/home');
});
