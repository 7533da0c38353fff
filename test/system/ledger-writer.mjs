// Appends numbered records through the built package, and prints each id once it is acknowledged.
import { z } from 'zod';
import { appendRecord } from '../../dist/system/ledger/ledger.js';

const [root, times, padding] = process.argv.slice(2);
const ledger = { root, name: 'trials', schema: z.any() };
for (let done = 0; done < Number(times); done++) {
  const note = 'x'.repeat(Number(padding));
  console.log((await appendRecord(ledger, ({ length }) => ({ count: length, note }))).id);
}
