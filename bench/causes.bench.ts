// How often the first cause is the planted one, through the built command, and what finding it costs.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { explain } from '../src/verdict/causes/explain.ts';
import { comparePlanted, TEN_CAUSES } from '../test/causes/planted.ts';

function millisecondsOf(work) {
  const startedAt = performance.now();
  work();
  return performance.now() - startedAt;
}

/** These samples over 40 rounds, with `count` more chunks that are named by their hashes alone. */
function crowded(samples, count) {
  const timed = samples.filter(({ round }) => round === 1);
  return Array.from({ length: 40 }, (_, round) =>
    timed.map((sample, side) => {
      const more = Array.from({ length: count }, (_, index) => ({
        ...sample.detail.requests.at(-1),
        type: 'Script',
        url: `/chunks/${side}f${(index * 7919 + 1e9).toString(16)}.js`,
        bytes: 2000 + 100 * index,
      }));
      const requests = [...sample.detail.requests, ...more];
      return { ...sample, round: round + 1, detail: { ...sample.detail, requests } };
    }),
  ).flat();
}

export default async function measure() {
  const runs = [];
  for (const [name, planted] of Object.entries(TEN_CAUSES)) {
    const startedAt = performance.now();
    const { meta, tests } = await comparePlanted(planted);
    const runMs = performance.now() - startedAt;
    const [{ causes, metrics }] = tests;
    const lines = readFileSync(join(meta.runDir, 'samples.jsonl'), 'utf8').trim().split('\n');
    const samples = lines.map((line) => JSON.parse(line));
    const isRight = Object.entries(planted.expected).every(([key, is]) => causes[0]?.[key] === is);
    console.log(
      `  ${isRight ? 'right' : 'WRONG'}  ${name}: ${causes.map(({ text }) => text).join(' ')}`,
    );
    const share = millisecondsOf(() => explain(samples, metrics)) / runMs;
    runs.push({ name, isRight, share, samples, metrics });
  }
  const { samples, metrics } = runs.find(({ name }) => name === 'larger hero');
  const atSize = (count) => {
    const large = crowded(samples, count);
    const name = `explaining 40 rounds of ${count} requests`;
    return { name, value: millisecondsOf(() => explain(large, metrics)), unit: 'ms' };
  };
  const right = runs.filter(({ isRight }) => isRight).length;
  const share = 100 * Math.max(...runs.map((run) => run.share));
  return [
    { name: 'first cause right, of ten', value: right, atLeast: 9 },
    { name: "attribution's largest share of a run", value: share, unit: '%', atMost: 1 },
    atSize(50),
    atSize(500),
  ];
}
