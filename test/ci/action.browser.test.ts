import { mkdirSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { BRISK } from '../support/comparing.ts';
import { folderWith, writeFiles } from '../support/folders.ts';
import { pullRequestOn, runAction, SHELL_WORDS } from './action-runner.ts';
import { chatter, githubStandIn } from './github-stand-in.ts';

const page = (colour) =>
  `<!doctype html><html lang="en"><title>Shop</title><h1 style="background:${colour}">Teas</h1>`;

const EMBEDDED_PICTURE = /data:image\/(webp|png|jpeg)/;

const CONFIG = {
  ...BRISK,
  build: { command: 'test -z "$GITHUB_TOKEN" && mkdir -p dist && cp index.html dist/' },
  serve: { static: 'dist' },
};

test('follows a pull request through three pushes, each on a fresh runner and a shallow clone', async () => {
  const pull = pullRequestOn(
    { 'shop/index.html': page('teal'), 'shop/cwv.config.json': CONFIG },
    { 'shop/index.html': page('orange') },
  );
  const stores = { cache: folderWith(), artifacts: folderWith() };
  const [workspace, home] = [folderWith(), folderWith()];
  const own = await githubStandIn({
    comments: chatter(150),
    interruptions: [['POST', 429, { 'retry-after': '0' }]],
  });
  const run = ({ inputs, files = {}, github = own }) => {
    for (const dir of [workspace, home]) {
      rmSync(dir, { recursive: true });
      mkdirSync(dir);
    }
    writeFiles(pull.clone('trial', workspace), files);
    return runAction({
      ...{ workspace, event: pull.event, github, stores },
      inputs: { 'working-directory': 'shop', args: '--categories "visreg"', ...inputs },
      env: { CWV_HARNESS_HOME: home, SYSTEMD_EXEC_PID: String(performance.now()) },
    });
  };
  const uploaded = (name) => readdirSync(join(stores.artifacts, name), { recursive: true }).join();
  const stored = (name, file) => readFileSync(join(stores.artifacts, name, file), 'utf8');

  const first = await run({});
  expect([first.code, first.outputs['exit-code']], first.log).toEqual([1, '1']);
  expect(first.log).toContain('Building the baseline');
  expect(first.summary).toMatch(/^## ❌ cwv-harness: Failed: 1 visual change/);
  expect(first.summary).toContain(`From \`${pull.tip.slice(0, 7)}\``);
  expect(first.summary).toContain('https://example.com/artifacts/cwv-harness');
  expect(own.comments[150].body).toContain(first.summary.trim());
  expect(uploaded('cwv-harness')).toMatch(/\.png/);
  expect(stored('cwv-harness', 'report.html')).toMatch(EMBEDDED_PICTURE);
  expect(readdirSync(workspace, { recursive: true }).join()).not.toMatch(/\bran\b/);

  // Signed in, sharded, and with the read-only token of a fork.
  const fork = await githubStandIn({ readOnly: true });
  const files = { 'shop/cwv.config.json': { ...CONFIG, headers: { 'x-team': 'shop-team' } } };
  const shard = await run({ inputs: { shard: '1/1' }, files, github: fork });
  expect([shard.code, fork.log()], shard.log).toEqual([0, []]);
  expect(shard.log).toContain('Building the candidate');
  expect(shard.log).not.toContain('Building the baseline');
  const merged = await run({ inputs: { merge: 'true' }, github: fork });
  expect([merged.code, fork.log()], merged.log).toEqual([1, ['GET 200', 'POST 403']]);
  expect(merged.summary).toContain('Failed: 1 visual change');
  for (const name of ['cwv-harness-shard-1-of-1', 'cwv-harness']) {
    expect(uploaded(name)).not.toMatch(/\.(png|webp|jpg)/);
    expect(stored(name, 'report.html')).not.toMatch(EMBEDDED_PICTURE);
  }

  const broken = await run({ inputs: { args: `--viewports '${SHELL_WORDS}'` } });
  expect(broken.code, broken.log).toBe(2);
  expect(own.comments).toHaveLength(151);
  expect(own.comments[150].body).toMatch(/Could not measure.*UNKNOWN_VIEWPORT/s);
  expect(own.comments[150].body).toContain(SHELL_WORDS);
  expect(readdirSync(workspace, { recursive: true }).join()).not.toMatch(/\bran\b/);
});
