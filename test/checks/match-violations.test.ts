import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { matchScans, matchViolations } from '../../src/verdict/checks/match-violations.ts';
import { violation } from './support.ts';

const statuses = (matches) => matches.map(({ status }) => status);
const label = (traits, more) => violation('label', traits, more);

describe('one element on each side', () => {
  it.each([
    [
      'moved, with other classes',
      { anchor: 'email', classes: 'a' },
      { anchor: 'email', classes: 'b', place: '/2' },
      ['old'],
    ],
    [
      'nameless, moved, beside the same text',
      { near: 'Search' },
      { near: 'Search', place: '/2' },
      ['old'],
    ],
    [
      'renamed, saying the same',
      { anchor: 'a', content: 'Buy' },
      { anchor: 'b', content: 'Buy', place: '/2' },
      ['old'],
    ],
    [
      'a clock that has moved',
      { content: 'At 9:59' },
      { content: 'At 10:00', place: '/2' },
      ['changed'],
    ],
    ['reworded in place', { content: 'Buy' }, { content: 'Order' }, ['changed']],
    [
      'another field in the same place',
      { anchor: 'email', classes: 'f' },
      { anchor: 'phone', classes: 'f' },
      ['new', 'fixed'],
    ],
    [
      'another image in the same list',
      { content: '/a.png', classes: 'c', near: 'Boats' },
      { content: '/b.png', classes: 'c', near: 'Boats', place: '/2' },
      ['new', 'fixed'],
    ],
    [
      'another kind of element',
      { content: 'Buy' },
      { content: 'Buy', kind: 'a' },
      ['new', 'fixed'],
    ],
  ])('%s', (_, before, after, expected) => {
    expect(statuses(matchViolations([label(before)], [label(after)]))).toEqual(expected);
  });

  it('is changed when its fault is, and new under another rule', () => {
    expect(statuses(matchViolations([label({})], [label({}, { detail: 'Worse' })]))).toEqual([
      'changed',
    ]);
    expect(statuses(matchViolations([label({})], [violation('region')]))).toEqual(['new', 'fixed']);
  });
});

it('finds exactly the one that was added, however the rest have moved', () => {
  const word = fc.constantFrom('', 'a', 'b');
  const traits = fc.record({ anchor: word, content: word, near: word, classes: word });
  const property = fc.property(fc.array(traits, { maxLength: 12 }), traits, (old, added) => {
    const placed = (list, root) => list.map((each, n) => label({ ...each, place: `${root}/${n}` }));
    const matches = matchViolations(
      placed(old, 'main'),
      placed([added, ...old.toReversed()], 'div'),
    );
    expect(statuses(matches).filter((status) => status !== 'old')).toEqual(['new']);
  });
  fc.assert(property, { seed: 4 });
});

describe('further scans', () => {
  const advert = label({ kind: 'framed input' });

  it('excuse what the baseline has only now and then', () => {
    const scans = { baseline: [[], [label({})], []], candidate: [[label({})], [label({})]] };
    expect(statuses(matchScans(scans))).toEqual(['old']);
  });

  it("drop a frame's passing fault, but not its lasting one, nor the page's own", () => {
    const found = (candidate) => statuses(matchScans({ baseline: [[], [], []], candidate }));
    expect(found([[advert], []])).toEqual([]);
    expect(found([[advert], [advert]])).toEqual(['new']);
    expect(found([[label({})], []])).toEqual(['new']);
  });
});
