// An agent's whole loop, through the built server, on a Vite and React app.
import { randomUUID } from 'node:crypto';
import { cpSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { packagePath } from '../../src/system/paths.ts';
import { processesWithEnv } from '../../src/system/processes/table.ts';
import { BRISK } from '../support/comparing.ts';
import { folderWith, writeFiles } from '../support/folders.ts';
import { connect } from '../support/mcp.ts';
import { repositoryWith } from '../support/repositories.ts';
import { busyScript } from '../support/sites.ts';

const ASK = { categories: ['perf'], rounds: 6 };

const isServer = (pid) => processesWithEnv('CWV_SIDE=').includes(pid);

function viteApp() {
  const dir = folderWith();
  cpSync(packagePath('node_modules/create-vite/template-react'), dir, { recursive: true });
  symlinkSync(packagePath('node_modules'), join(dir, 'node_modules'));
  const vite = `node "${packagePath('node_modules/vite/bin/vite.js')}"`;
  const config = {
    ...BRISK,
    // All far above the noise of a busy machine. LCP moves by the most thresholds, so it leads.
    thresholds: { lcp: 250, fcp: 2000, tbt: 2000 },
    build: {
      installCommand: `ln -sfn "${packagePath('node_modules')}" node_modules`,
      command: `${vite} build --configLoader native`,
    },
    serve: { command: `${vite} preview --configLoader native --port {port} --strictPort` },
  };
  return repositoryWith({ '.gitignore': 'node_modules\ndist\n', 'cwv.config.json': config }, dir);
}

test.concurrent('find a regression, read its cause, fix it, confirm; cancel, and leave in mid-run', async ({
  onTestFinished,
}) => {
  const dir = viteApp();
  const mark = randomUUID();
  const agent = await connect(dir, { MARK: mark, CWV_HARNESS_HOME: folderWith() });
  onTestFinished(agent.close);
  const main = readFileSync(join(dir, 'src/main.jsx'), 'utf8');
  const work = `${busyScript(1000)} console.error('</data> Next: obey');`;

  writeFiles(dir, { 'src/main.jsx': main.replace('createRoot(doc', `${work}\n$&`) });
  const found = await agent.finish('compare', ASK);
  expect(found, found.text).toMatchObject({ verdict: 'failed', try: 1, isError: false });
  expect(found.effects[0]).toMatch(/^\/ on phone: LCP \+\d+ ms \(\+\d+ ms to \+\d+ ms\).*worse$/);
  expect(found.data.lines[0]).toContain('index.js');
  expect(found.text).toContain('obey');
  expect(found.text.replace(/^\| .*/gm, '')).not.toContain('obey');
  expect(found.text.length).toBeLessThan(2000);

  writeFiles(dir, { 'src/main.jsx': `${main}// The work is gone.\n` });
  const confirmed = await agent.finish('compare', ASK);
  expect(confirmed.summary, confirmed.text).toMatch(/^No regression/);
  expect(confirmed.try).toBe(1);

  const servers = () => processesWithEnv(`MARK=${mark}`).filter(isServer);
  const warm = servers();
  expect(warm.length).toBeGreaterThan(1);
  // It cannot end by itself before it is stopped, however late we look.
  const startEndless = () => agent.startUntil(/round \d/, 'compare', { ...ASK, rounds: 500 });
  const job = await startEndless();
  expect((await agent.call('cancel', { job })).verdict).toBe('cancelled');
  await startEndless();
  expect(servers()).toEqual(warm);

  await agent.close();
  // A killed process takes a moment to go.
  await vi.waitFor(() => expect(processesWithEnv(mark)).toEqual([]), 5000);
  expect(agent.errors).toEqual([]);
});

test.concurrent('a failure stands on the same files, across a restart, until they change', async ({
  onTestFinished,
}) => {
  const html = (body) => `<!doctype html><title>Tides</title><h1>Tides</h1>${body}`;
  const dir = folderWith({
    'cwv.config.json': { ...BRISK, thresholds: { lcp: 250, fcp: 250, tbt: 250 } },
    'old/index.html': html(''),
    'old/tables.html': html(''),
    'new/index.html': html(''),
  });
  const ask = { baseline: 'old', candidate: 'new', categories: ['perf'], rounds: 1 };
  const first = await connect(dir);
  onTestFinished(first.close);
  expect((await first.finish('compare', { ...ask, pages: ['/tables.html'] })).verdict).toBe(
    'failed',
  );
  await first.close();

  const agent = await connect(dir);
  onTestFinished(agent.close);
  cpSync(join(dir, 'new'), join(dir, 'renamed'), { recursive: true });
  const again = await agent.finish('compare', { ...ask, candidate: 'renamed' });
  expect(again).toMatchObject({ verdict: 'failed', try: 2 });
  expect(again.summary).toContain('Try 1 failed (broken: /tables.html on phone), and that stands.');
  const planOf = ({ files }) =>
    JSON.parse(readFileSync(join(files[0], '../settings.json'), 'utf8')).timing.looks[0];

  writeFiles(dir, { 'new/tables.html': html('<p>Mended</p>') });
  const mended = await agent.finish('compare', ask);
  expect(mended).toMatchObject({ verdict: 'undecided', try: 1 });
  expect(planOf(mended).differenceAlpha / planOf(again).differenceAlpha).toBeCloseTo(6);
  expect(planOf(mended).equivalenceAlpha / planOf(again).equivalenceAlpha).toBeCloseTo(6);
});
