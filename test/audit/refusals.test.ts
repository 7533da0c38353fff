import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { audit } from '../../src/audit/audit.ts';
import { profile } from '../../src/audit/profile.ts';
import { pagesLedger } from '../../src/experiments/held-out.ts';
import { appendRecord } from '../../src/system/ledger/ledger.ts';
import { folderWith } from '../support/folders.ts';

// Each is refused before anything is built or loaded, so nothing need answer here.
const url = '127.0.0.1:9';

test.each([
  ['a site and a variant', profile, { url, variant: 'baseline' }, 'BAD_OPTION'],
  ['an unknown variant', profile, { variant: 'main' }, 'BAD_OPTION'],
  ['an unknown viewport', profile, { url, viewport: 'watch' }, 'UNKNOWN_VIEWPORT'],
  ['saving over another file', profile, { url, save: 'report.json' }, 'BAD_SAVE_FILE'],
  ['results over another file', audit, { url, out: '.' }, 'OUT_IN_USE'],
  ['no loads', audit, { url, loads: 0 }, 'BAD_OPTION'],
  ['visual checks alone', audit, { url, categories: ['visreg'] }, 'NO_SUCH_TEST'],
  ['a held-out page', profile, { url, page: 'pricing/' }, 'HELD_OUT_PAGE'],
  ['a held-out page among others', audit, { url, pages: ['/', '/pricing'] }, 'HELD_OUT_PAGE'],
  ['a held-out page in the address', audit, { url: `${url}/pricing` }, 'HELD_OUT_PAGE'],
])('%s is refused', async (_, workflow, options, code) => {
  const cwd = folderWith({ 'report.json': 'Mine' });
  await appendRecord(pagesLedger({ root: cwd }), () => ({
    measured: ['/'],
    heldOut: ['/pricing'],
  }));
  await expect(workflow(options, { cwd })).rejects.toMatchObject({ kind: 'usage', code });
  expect(readFileSync(join(cwd, 'report.json'), 'utf8')).toBe('Mine');
});
