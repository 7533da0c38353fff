import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { configSchema } from '../../src/config/schema.ts';
import { PRESET_SCREENS, withThrottling } from '../../src/config/viewports.ts';
import { diagnosisLines } from '../../src/report/diagnosis-text.ts';
import { explorationText } from '../../src/report/measure.ts';
import { colorsFor } from '../../src/report/terminal-text.ts';
import { LCP_PHASES } from '../../src/verdict/causes/schema.ts';
import { judgeTest } from '../../src/verdict/test.ts';
import { planTiming } from '../../src/verdict/timing-plan.ts';
import { explained, swappedSides } from './explained.ts';
import { MORE_CAUSES, TEN_CAUSES } from './planted.ts';

const samplesOf = (name) =>
  readFileSync(new URL(`recorded/${name.replaceAll(' ', '-')}.jsonl`, import.meta.url), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

describe.each(Object.entries({ ...TEN_CAUSES, ...MORE_CAUSES }))('%s', (name, { expected }) => {
  const samples = samplesOf(name);

  test('is the first cause given, and accounts for most of the change', () => {
    const [first] = explained(samples).causes;
    expect(first).toMatchObject(expected);
    expect(first.delta).toBeGreaterThan(0);
    expect(first.amount / first.delta).toBeGreaterThan(0.7);
  });

  test('is the cause of the gain when the sides are swapped', () => {
    const [first] = explained(swappedSides(samples)).causes;
    expect(first).toMatchObject(expected);
    expect(first.text).toMatch(/^[A-Z]+ -\d/);
  });

  test('leaves the files that only changed their hash out of it', () => {
    const { causes, changes } = explained(samples);
    expect(JSON.stringify(causes)).not.toMatch(/site\.css|menu\.js|logo\.png/);
    const bystanders = changes.requests.filter(({ name }) => /^(site|menu|logo)\./.test(name));
    expect(bystanders.flatMap(({ kinds }) => kinds).join()).not.toMatch(/added|removed|grown/);
  });
});

test('a larger image reads as one sentence, and shows in the load time alone', () => {
  const { causes, lcpPhases, changes, metrics } = explained(samplesOf('larger hero'));
  expect(causes.map(({ text }) => text)).toEqual([
    expect.stringMatching(/^LCP \+4\d\d ms: `hero.png` grew by 102 kB \(52\.\d kB → 155 kB\)\.$/),
  ]);
  const moved = LCP_PHASES.filter((phase) => Math.abs(lcpPhases[phase].delta) > 50);
  expect(moved).toEqual(['loadTime']);
  expect(lcpPhases.loadTime.delta / metrics.lcp.delta).toBeCloseTo(1, 0.7);
  expect(changes.requests).toMatchObject([{ name: 'hero.png', kinds: ['grown', 'delayed'] }]);
  expect(changes.requests[0].url.baseline).not.toBe(changes.requests[0].url.candidate);
});

test('FCP is not explained again when it moved with LCP', () => {
  const { causes, changes } = explained(samplesOf('blocking stylesheet'));
  expect(causes).toMatchObject([{ metric: 'lcp', alsoExplains: ['fcp'] }]);
  expect(changes.requests[0]).toMatchObject({ name: 'theme.css', kinds: ['added', 'blocking'] });
});

test('each side is diagnosed by itself', () => {
  const { diagnosis } = explained(samplesOf('script loses defer'));
  expect(diagnosis.baseline.blockingRequests.map(({ name }) => name)).toEqual(['site.css']);
  expect(diagnosisLines(diagnosis.candidate).slice(0, 3)).toEqual([
    expect.stringMatching(/^LCP element: p#story \("High water/),
    expect.stringMatching(/^LCP phases: first byte \d+ ms, render delay \d+ ms\.$/),
    expect.stringMatching(/^Blocks rendering: vendor\.js \(61\.\d kB, until \d+ ms\), site\.css/),
  ]);
});

test('measure gives the cause, and where the time goes on the candidate', () => {
  const viewport = withThrottling(PRESET_SCREENS.phone);
  const settings = { id: 'home-phone', name: '/', path: '/', viewport, categories: ['perf'] };
  const plan = planTiming(configSchema.parse({}), [settings], { rounds: 9 });
  const { result } = judgeTest(settings, { samples: samplesOf('larger hero') }, plan);
  const text = explorationText({ meta: {}, tests: [result], samplesFile: '' }, colorsFor({}));
  expect(text).toMatch(
    /`hero.png` grew.*On the candidate:\n +LCP element: main > img.*load time \d+ ms/s,
  );
});

// Vite's React template against itself with three.js added, both behind the HTTP/2 edge.
test('a stylesheet that queues behind a grown script is not blamed on its server', () => {
  const samples = samplesOf('vite with three');
  for (const each of [samples, swappedSides(samples)]) {
    const [first] = explained(each).causes;
    expect(first).toMatchObject({ kind: 'request-size', subject: 'index.js' });
    expect(first.text).toMatch(/`index.js` (grew|shrank) by 173 kB/);
  }
});
