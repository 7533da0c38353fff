import { join } from 'node:path';
import { expect, test } from 'vitest';
import { loadProject } from '../../src/config/load.ts';
import { folderWith } from '../support/folders.ts';

const load = (content, name = 'cwv.config.json') => loadProject(folderWith({ [name]: content }));

test('the nearest config is found, but never above the repository', async () => {
  const dir = folderWith({
    'cwv.config.json': { baseline: 'outside' },
    'repo/.git/HEAD': '',
    'repo/web/cwv.config.json': { baseline: 'trunk' },
    'repo/web/src/a': '',
  });
  const project = await loadProject(join(dir, 'repo/web/src'));
  expect(project).toMatchObject({ root: join(dir, 'repo/web'), config: { baseline: 'trunk' } });
  expect(project.config.serve.readyTimeoutMs).toBe(240_000);
  expect((await loadProject(join(dir, 'repo'))).configFile).toBeNull();
});

test('a byte-order mark, CRLF, comments and trailing commas change nothing', async () => {
  const { config } = await load('\uFEFF{\r\n // why\r\n "pages": ["/a",],\r\n}\r\n');
  expect(config).toEqual((await load({ pages: ['/a'] })).config);
});

test('a TypeScript config can import defineConfig where the package is not installed', async () => {
  const source = `import { defineConfig } from 'cwv-harness';
    const folder: string = 'dist';
    export default defineConfig({ serve: { static: folder } });`;
  expect((await load(source, 'cwv.config.ts')).config.serve.static).toBe('dist');
  await expect(load('export const a = 1;', 'cwv.config.ts')).rejects.toThrow('no default export');
});

test.each([
  [{ serve: { comand: 'x' } }, 'Unknown key "serve.comand". Did you mean "command"?'],
  [{ Pages: [] }, 'Did you mean "pages"?'],
  [{ serve: { readyTimeout: 1 } }, 'Did you mean "readyTimeoutMs"?'],
  [{ envFile: '.env' }, 'It belongs at "serve.envFile"'],
  [{ serve: { pages: [] } }, 'It belongs at "pages"'],
  [{ buildCommand: 'x' }, 'It belongs at "build.command"'],
  [{ thresholds: { LCP: 1 } }, 'Did you mean "lcp"?'],
  [{ thresholds: { lcp: { percnt: 1 } } }, 'Did you mean "percent"?'],
  [{ viewports: ['mobile'] }, '"viewports.0": expected "phone" or "tablet"'],
  [{ serve: { command: 'x', static: 'y' } }, 'only one of'],
  [{ serve: { static: '/srv/www' } }, 'relative path'],
  ['{\n"pages": []\n"baseline": "x"}', 'comma expected on line 3'],
  ['{"pages": [],\n"pages": []}', '"pages" is given again on line 2'],
  ['', 'value expected'],
])('%j is refused: %s', async (content, message) => {
  await expect(load(content)).rejects.toMatchObject({
    kind: 'usage',
    message: expect.stringContaining(message),
  });
});

test('two configs in one folder, or a missing one, are refused', async () => {
  const dir = folderWith({ 'cwv.config.json': {}, 'cwv.config.ts': '' });
  await expect(loadProject(dir)).rejects.toMatchObject({ code: 'TWO_CONFIGS' });
  await expect(loadProject(dir, 'no.json')).rejects.toMatchObject({ code: 'CONFIG_NOT_FOUND' });
});
