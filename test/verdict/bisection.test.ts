import fc from 'fast-check';
import { expect, test } from 'vitest';
import { narrow } from '../../src/verdict/bisection.ts';

async function search(last, culprit, unusable = []) {
  const tried = [];
  const ends = await narrow(last, async (place) => {
    tried.push(place);
    return unusable.includes(place) ? 'unusable' : place < culprit ? 'good' : 'bad';
  });
  return { ...ends, tried };
}

test('one of 32 commits is found in five steps', async () => {
  for (let culprit = 1; culprit <= 32; culprit++) {
    const { good, bad, tried } = await search(32, culprit);
    expect([good, bad, tried.length]).toEqual([culprit - 1, culprit, 5]);
  }
});

test('the range is as narrow as the commits that work allow, and none is tried twice', async () => {
  const place = fc.integer({ min: 1, max: 39 });
  const holds = async (culprit, unusable) => {
    const { good, bad, tried } = await search(40, culprit, unusable);
    const usable = [...Array(41).keys()].filter((each) => !unusable.includes(each));
    expect(good).toBe(usable.findLast((each) => each < culprit));
    expect(bad).toBe(usable.find((each) => each >= culprit));
    expect(new Set(tried).size).toBe(tried.length);
  };
  await fc.assert(fc.asyncProperty(place, fc.array(place, { maxLength: 20 }), holds), { seed: 1 });
});
