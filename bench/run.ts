// Runs each `*.bench.ts` in turn, or those named: `npm run bench -- rounds footprint`.
// A benchmark's default export returns its rows.
import { readdirSync } from 'node:fs';
import { beginRun, printRows } from './support/rows.ts';

const all = readdirSync(new URL('.', import.meta.url))
  .filter((file) => file.endsWith('.bench.ts'))
  .map((file) => file.replace('.bench.ts', ''));
const chosen = process.argv.length > 2 ? process.argv.slice(2) : all;
const unknown = chosen.find((name) => !all.includes(name));
if (unknown) {
  console.error(`There is no benchmark "${unknown}". Choose from: ${all.join(', ')}.`);
  process.exit(2);
}

beginRun();
for (const name of chosen) {
  const { default: measure } = await import(`./${name}.bench.ts`);
  console.log(`\n${name}`);
  printRows(await measure());
}
