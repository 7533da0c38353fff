// Records the samples in recorded/ again: `npx jiti test/causes/record.ts ["slow server" ...]`.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { comparePlanted, MORE_CAUSES, TEN_CAUSES } from './planted.ts';

const all = { ...TEN_CAUSES, ...MORE_CAUSES };
for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(all)) {
  const { meta, tests } = await comparePlanted(all[name]);
  const file = new URL(`recorded/${name.replaceAll(' ', '-')}.jsonl`, import.meta.url);
  writeFileSync(file, readFileSync(join(meta.runDir, 'samples.jsonl')));
  console.log(`${name}: ${tests[0].rounds} rounds. ${tests[0].causes[0]?.text ?? 'No cause.'}`);
}
