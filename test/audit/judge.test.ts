import { expect, test } from 'vitest';
import { summarizeAudit } from '../../src/verdict/single-site/judge.ts';
import { judged, VIOLATION } from './judged.ts';

const tagsOf = ({ chips }) => chips.map(({ tag }) => tag);
const ending = { interrupted: false, hasError: false, failOnViolation: true };
const failure = { code: 'PAGE_NOT_FOUND', message: '', nextStep: '' };
const broken = judged([], { outcomes: [{ stage: 'load', kind: 'error', error: failure }] });
const skipped = judged([], { outcomes: [{ stage: 'load', kind: 'skipped' }] });

test.each([
  [2500, 'good'],
  [2501, 'needs improvement'],
  [4000, 'needs improvement'],
  [4001, 'poor'],
])('a median LCP of %d is %s, which only informs', (lcp, rating) => {
  const test = judged([{ lcp: 100 }, { lcp }, { lcp: 9000 }]);
  expect(test.metrics.lcp).toMatchObject({ value: lcp, rating, range: [100, 9000] });
  expect(tagsOf(test).includes('needs improvement')).toBe(rating !== 'good');
  expect(summarizeAudit([test], ending).exitCode).toBe(0);
});

test('a good value over its budget needs improvement, and a missing one is not rated', () => {
  const test = judged([{ lcp: null, jsBytes: 900 }], {}, { budgets: { jsBytes: 800, lcp: 1 } });
  expect(test.metrics.jsBytes.budget).toEqual({ limit: 800, isOver: true });
  expect(test.metrics.lcp).toEqual({ unit: 'ms', value: null, range: null });
  expect(tagsOf(test)).toEqual(['needs improvement', 'no interactions']);
});

test('a violation fails the audit, unless the config says otherwise', () => {
  const test = judged([{ inp: 40 }], { violations: Array(25).fill(VIOLATION) });
  expect(tagsOf(test)).toEqual(['accessibility violation', 'has interactions']);
  expect(test.accessibility.rules).toMatchObject([{ count: 25, elements: { length: 10 } }]);
  expect(summarizeAudit([test], ending)).toMatchObject({ status: 'failed', exitCode: 1 });
  expect(summarizeAudit([test], { ...ending, failOnViolation: false }).exitCode).toBe(0);
});

test('a broken page fails an audit, and an audit of nothing else could not measure', () => {
  expect([broken, skipped].map(tagsOf)).toEqual([['broken'], ['no audit']]);
  expect(summarizeAudit([judged([{}]), broken], ending).failures).toEqual(['1 broken test']);
  expect(summarizeAudit([judged([{}]), skipped], ending).exitCode).toBe(0);
  expect(summarizeAudit([broken, skipped], ending).exitCode).toBe(3);
});
