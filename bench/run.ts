// Runs each `*.bench.ts` in turn, or those named: `npm run bench -- rounds startup`.
// A benchmark's default export returns rows of { name, value, unit, atMost?, atLeast? }.
import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { availableParallelism, cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { table } from '../src/report/terminal-text.ts';

const all = readdirSync(new URL('.', import.meta.url))
  .filter((file) => file.endsWith('.bench.ts'))
  .map((file) => file.replace('.bench.ts', ''));
const chosen = process.argv.length > 2 ? process.argv.slice(2) : all;
const unknown = chosen.find((name) => !all.includes(name));
if (unknown) {
  console.error(`There is no benchmark "${unknown}". Choose from: ${all.join(', ')}.`);
  process.exit(2);
}

function cellsOf({ name, value, unit = '', atMost, atLeast }) {
  const cells = [name, `${Number(value.toPrecision(3))}`, unit];
  if (atMost === undefined && atLeast === undefined) return cells;
  const isMet = atMost === undefined ? value >= atLeast : value <= atMost;
  if (!isMet) process.exitCode = 1;
  return [
    ...cells,
    atMost === undefined ? `≥ ${atLeast}` : `≤ ${atMost}`,
    isMet ? 'met' : 'MISSED',
  ];
}

const home = mkdtempSync(join(tmpdir(), 'cwv-bench-'));
process.env.CWV_HARNESS_HOME = home;
process.on('exit', () => rmSync(home, { recursive: true, force: true }));

console.log(`${availableParallelism()} cores (${cpus()[0]?.model}), Node ${process.version}`);
for (const name of chosen) {
  const { default: measure } = await import(`./${name}.bench.ts`);
  console.log(`\n${name}`);
  for (const line of table((await measure()).map(cellsOf), 'lrlll')) console.log(`  ${line}`);
}
