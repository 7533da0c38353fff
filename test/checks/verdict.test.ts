import { describe, expect, it } from 'vitest';
import { checkLines } from '../../src/report/check-lines.ts';
import { timingClaims, withAcceptedTiming } from '../../src/verdict/checks/accepted-timing.ts';
import { judgeChecks } from '../../src/verdict/checks.ts';
import { record, shot, violation } from './support.ts';

const judge = (stored) => judgeChecks({ categories: ['perf', 'visreg', 'accessibility'] }, stored);
const chipsOf = (stored) => judge(stored).stages.map(({ chips }) => chips.join(', '));
const accepting = (claims) =>
  claims.map(({ difference }) => ({ ...difference, reason: 'Redesign' }));
const CLEAN = 'no difference';
const FAILURE = { code: 'X', message: 'It failed.', nextStep: 'Mend it.' };
const unlabelled = violation('label', { anchor: 'email' });

it.each([
  ['nothing', {}, [CLEAN, CLEAN]],
  ['a change', { shots: [shot(), shot({ changedShare: 1e-6 })] }, ['visual change', CLEAN]],
  [
    'a tolerated change',
    { shots: [shot({ changedShare: 0.01 })], visreg: { tolerance: 0.01 } },
    [CLEAN, CLEAN],
  ],
  ['much noise', { shots: [shot({ maskedShare: 0.3 })] }, ['visreg unstable', CLEAN]],
  ['a page cut off', { shots: [shot({ isCutOff: true })] }, ['inconclusive', CLEAN]],
  ['a new selector', { shots: [], visreg: { newSelectors: ['#a'] } }, ['new', CLEAN]],
  ['a new violation', { candidate: [unlabelled] }, [CLEAN, 'accessibility regression']],
  [
    'one that is allowed',
    { candidate: [unlabelled], accessibility: { failOnViolation: false } },
    [CLEAN, 'accessibility finding'],
  ],
  ['a fixed one', { baseline: [unlabelled] }, [CLEAN, 'accessibility fixed']],
  [
    'a failed scan',
    { accessibility: { failure: { ...FAILURE, side: 'baseline' } } },
    [CLEAN, 'accessibility error'],
  ],
  [
    'a bot wall on the baseline',
    { blocked: 'baseline' },
    ['inconclusive', 'accessibility blocked'],
  ],
  [
    'a new page',
    { breakdown: { kind: 'new', side: 'baseline', failure: FAILURE }, logs: ['404'] },
    ['new', 'new'],
  ],
  ['a retry', { logs: ['503'] }, [`${CLEAN}, flaky`, `${CLEAN}, flaky`]],
])('gives the chips for %s', (_, parts, chips) => {
  expect(chipsOf(record(parts))).toEqual(chips);
});

it('skips a test that time did not reach', () => {
  const skipped = { outcome: { kind: 'skipped' }, chips: ['inconclusive'], isCompared: false };
  expect(judge(undefined).stages).toMatchObject([skipped, skipped]);
});

it('counts every violation, lists a hundred, and says so in a few lines', () => {
  const candidate = Array.from({ length: 5000 }, (_, n) =>
    violation(`rule-${n % 50}`, { content: `${n}` }),
  );
  const { fields } = judge(record({ candidate }));
  expect(fields.accessibility.counts.new).toBe(5000);
  expect(fields.accessibility.findings).toHaveLength(100);
  expect(checkLines(fields)).toHaveLength(6);
});

describe('an acceptance', () => {
  const changed = (fingerprint, baseline, candidate, regions = candidate) => [
    shot({ changedShare: 0.1, fingerprint, pixels: { baseline, candidate, regions } }),
  ];
  const acceptances = accepting(
    judge(record({ shots: changed('red', 'a', 'b'), candidate: [unlabelled] })).claims,
  );

  it.each([
    ['the same pixels', changed('red', 'a', 'b'), 'accepted'],
    ['the same change on another machine', changed('red', 'c', 'd'), 'accepted'],
    ['another change on another machine', changed('green', 'c', 'd'), 'visual change'],
    ['a further change that only pixels show', changed('red', 'a', 'e'), 'visual change'],
    ['the same change with a stray speck', changed('red', 'a', 'f', 'b'), 'accepted'],
    ['the way back', changed('unred', 'b', 'a'), 'visual change'],
  ])('judges %s', (_, shots, chip) => {
    expect(chipsOf(record({ shots, acceptances }))[0]).toBe(chip);
  });

  it('covers one violation, not a second like it', () => {
    expect(chipsOf(record({ candidate: [unlabelled], acceptances }))[1]).toBe('accepted');
    expect(chipsOf(record({ candidate: [unlabelled, unlabelled], acceptances }))[1]).toBe(
      'accessibility regression, accepted',
    );
  });
});

describe('an accepted slowdown', () => {
  const worse = (baseline, delta) => ({
    unit: 'ms',
    baseline,
    delta,
    threshold: 50,
    decides: true,
    verdict: 'worse',
  });
  const acceptances = accepting(timingClaims({ metrics: { lcp: worse(1000, 300) } }, undefined));

  it.each([
    ['again', { lcp: worse(1010, 320) }, false, 'accepted'],
    ['grown', { lcp: worse(1000, 500) }, false, 'regression'],
    ['with another metric', { lcp: worse(1000, 300), tbt: worse(0, 200) }, false, 'regression'],
    ['on top of a baseline that has it', { lcp: worse(1300, 300) }, false, 'regression'],
    [
      'on a slower machine, where git shows it unmerged',
      { lcp: worse(1500, 450) },
      true,
      'accepted',
    ],
  ])('%s', (_, metrics, isBaselineKnown, chip) => {
    const stored = record({ acceptances, isBaselineKnown });
    expect(withAcceptedTiming(['regression'], { metrics }, stored)).toEqual([chip]);
  });
});
