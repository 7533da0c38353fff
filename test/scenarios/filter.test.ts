import { expect, test } from 'vitest';
import { filterScenarios } from '../../src/scenarios/filter.ts';
import { folderWith } from '../support/folders.ts';

const scenario = (name) => ({ name, journey: { filePath: `ab-tests/${name}.abtest.ts` } });

async function kept(names, filter) {
  const cwd = folderWith();
  const found = await filterScenarios(names.map(scenario), filter, { cwd, root: cwd });
  return found.map(({ name }) => name);
}

test('a list may be longer than any file name', async () => {
  const names = Array.from({ length: 40 }, (_, index) => `checkout-${index}`);
  expect(await kept([...names, 'home'], names.join())).toEqual(names);
});

test('a file name does not pick the files that only end with it', async () => {
  expect(await kept(['cart', 'mini-cart'], 'cart.abtest.ts')).toEqual(['cart']);
});
