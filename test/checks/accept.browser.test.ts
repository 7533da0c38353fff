import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { runCli } from '../support/cli.ts';
import { folderWith } from '../support/folders.ts';
import { page, serveRoutes } from '../support/sites.ts';

/** Another machine has other fonts, so the same markup and styles give other pixels and boxes. */
const OTHER_MACHINE = { label: 'desktop', width: 811, height: 600, deviceScaleFactor: 1.25 };

const design = ({ colour, label = '', price = 10 }) =>
  page(`<h1 style="color: ${colour}; max-width: 30ch; margin: auto">Shop</h1><p id="price">${price} euros</p>
    <p>${label ? '<label>' : ''}Email <input name="email"></p><p id="stamp">Order ${Math.random()}</p>`);

it('covers the accepted difference, drawn by any machine, and no other', async () => {
  let candidate = { colour: '#700' };
  const sides = [
    await serveRoutes({ '/': () => design({ colour: '#007', label: true }) }),
    await serveRoutes({ '/': () => design(candidate) }),
  ];
  onTestFinished(() => Promise.all(sides.map((side) => side.close())));
  const cwd = folderWith({ 'other.json': { viewports: [OTHER_MACHINE] } });
  const compare = async (...flags) => {
    const args = [...sides.map(({ url }) => url), '--categories', 'visreg,accessibility'];
    const { code, json } = await runCli(
      ['compare', ...args, '--viewports', 'desktop', '--json', ...flags],
      { cwd },
    );
    return [code, ...json.tests[0].chips.map(({ tag }) => tag)];
  };

  expect(await compare()).toEqual([1, 'visual change', 'accessibility regression']);
  const { stdout } = await runCli(['accept', '--reason', 'Red is the brand now'], { cwd });
  expect(stdout).toContain('Accepted 2 differences');
  expect(readFileSync(join(cwd, 'cwv-accepted.json'), 'utf8').length).toBeLessThan(1000);
  expect(await compare('--config', 'other.json')).toEqual([0, 'accepted']);

  candidate = { colour: '#700', price: 12 };
  expect(await compare('--config', 'other.json')).toEqual([1, 'visual change', 'accepted']);
});
