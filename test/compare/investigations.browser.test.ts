import { describe, test } from 'vitest';
import { runCli } from '../support/cli.ts';
import { BRISK } from '../support/comparing.ts';
import { folderWith } from '../support/folders.ts';
import { commit, gitIn, repositoryWith } from '../support/repositories.ts';
import { ARTICLE, after, busyScript, page, serveRoutes } from '../support/sites.ts';

const run = (args, cwd) =>
  runCli([...args, '--json'], { cwd, env: { CWV_HARNESS_HOME: folderWith() } });

describe.concurrent('investigations', () => {
  test('bisect steps around a commit that does not build, and leaves the checkout alone', async ({
    expect,
  }) => {
    const site = (ms, note) => ({
      'site/index.html': page(ARTICLE + note, `<script>${busyScript(ms)}</script>`),
    });
    const config = { ...BRISK, build: { command: 'node build.js' }, serve: { static: 'site' } };
    const dir = repositoryWith({ ...site(0, 'a'), 'build.js': '', 'cwv.config.json': config });
    const head = () => gitIn(dir, 'rev-parse', 'HEAD').trim();
    const good = head();
    commit(dir, { ...site(0, 'b'), 'build.js': 'process.exit(1)' });
    commit(dir, { ...site(0, 'c'), 'build.js': '' });
    commit(dir, site(700, 'd'));
    const culprit = head();

    const { json, code } = await run(['bisect', good, 'HEAD'], dir);
    expect(json).toMatchObject({
      status: 'found',
      suspects: [{ hash: culprit }],
      direct: { verdict: 'worse' },
    });
    expect(json.steps.map(({ standing }) => standing)).toEqual(['unusable', 'good']);
    expect([code, head(), gitIn(dir, 'status', '--porcelain').trim()]).toEqual([0, culprit, '']);
    expect((await run(['bisect', 'HEAD', good], dir)).json.error.code).toBe('BAD_RANGE');
  });

  test('cost finds a third party, says that the page changes, and refuses a pattern that misses', async ({
    expect,
  }) => {
    const other = await serveRoutes({
      '/widget.js': after(700, `document.documentElement.style.background = 'gold'`),
    });
    const site = await serveRoutes({
      '/': page(ARTICLE, `<script src="${other.url}/widget.js"></script>`),
    });
    const cwd = folderWith({ 'cwv.config.json': BRISK });
    const ranked = await run(['cost', '--url', site.url, '--rounds', '6'], cwd);
    const missed = await run(['cost', 'gadget', '--url', site.url], cwd);
    await Promise.all([site.close(), other.close()]);

    const [{ patterns, tests }] = ranked.json.costs;
    expect(patterns).toEqual([`127.0.0.1:${other.port}`]);
    expect(tests[0]).toMatchObject({
      looksDifferent: true,
      metrics: { lcp: { verdict: 'worse' } },
    });
    expect([missed.code, missed.json.error.code]).toEqual([2, 'NOTHING_BLOCKED']);
  });
});
