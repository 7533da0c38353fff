import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { orderOfRound } from '../../src/sampling/order.ts';
import { pairUp } from '../../src/sampling/sample.ts';
import { appendSample, indexSamples } from '../../src/sampling/sample-file.ts';
import { folderWith } from '../support/folders.ts';

const sample = (test, side, round, more = {}) => ({
  version: 1,
  test,
  side,
  round,
  attempt: 1,
  metrics: {},
  ...more,
});

test.each([2, 3, 4, 7])('each of %i sides takes each place equally often', (count) => {
  const sides = [...Array(count).keys()];
  const orders = Array.from({ length: 2 * count }, (_, index) => orderOfRound(sides, index + 1));
  for (const place of sides) {
    expect(orders.map((order) => order[place]).sort()).toEqual([...sides, ...sides].sort());
  }
});

test('a sample with no twin pairs with nothing', () => {
  const samples = [
    sample('a', 'baseline', 1),
    sample('a', 'candidate', 2),
    sample('a', 'baseline', 2),
  ];
  expect(pairUp(samples)).toEqual([{ baseline: samples[2], candidate: samples[1] }]);
});

test("a test's samples are read back from among others, past a torn line", async () => {
  const file = join(folderWith(), 'samples.jsonl');
  const samples = ['a', 'b', 'a'].map((id, round) =>
    sample(id, 'baseline', round, { detail: 'é'.repeat(50_000) }),
  );
  for (const each of samples) appendSample(file, each);
  appendFileSync(file, '{"version":1,"test":"a","si');
  expect(await (await indexSamples(file))('a')).toEqual([samples[0], samples[2]]);
});

test('samples of a later format are refused', async () => {
  const dir = folderWith({ 'samples.jsonl': '{"version":2}\n' });
  await expect(indexSamples(join(dir, 'samples.jsonl'))).rejects.toMatchObject({
    code: 'UNKNOWN_FORMAT_VERSION',
  });
});
