import { readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:https';
import { join } from 'node:path';
import { generate } from 'selfsigned';
import { describe, test, vi } from 'vitest';
import { judgeStoredRun } from '../../src/compare/runs/stored-run.ts';
import { processesWithEnv } from '../../src/system/processes/table.ts';
import { reportSchema } from '../../src/verdict/report-schema.ts';
import { runCli } from '../support/cli.ts';
import { BRISK, compareRoutes, startComparing } from '../support/comparing.ts';
import { folderWith } from '../support/folders.ts';
import { ARTICLE, after, HERO, head, heroImage, page, serveRoutes } from '../support/sites.ts';

const plain = { '/': page(ARTICLE) };
const answering = (status) => ({ '/': (_, response) => void response.writeHead(status).end('No') });
const config = { loadTimeoutMs: 8000 };

describe.concurrent('a candidate that is broken', () => {
  test.for([
    ['BLANK_PAGE', { '/': page('<script>throw new Error("boom")</script>') }],
    ['PAGE_NOT_FOUND', answering(404)],
    ['HTTP_ERROR', answering(500)],
    ['PAGE_HUNG', { '/': page(`${ARTICLE}<script>setTimeout(() => { for (;;); }, 300)</script>`) }],
    ['LOAD_TIMEOUT', { '/': (_, response) => void response.write(head() + ARTICLE) }],
    [
      'RESPONSE_TOO_LARGE',
      {
        '/': page(ARTICLE, '<script src="/all.js"></script>'),
        '/all.js': (_, response) =>
          void response.writeHead(200, { 'content-length': 2e8 }).write('/'.repeat(1e4)),
      },
    ],
  ])('%s', async ([code, routes], { expect }) => {
    const run = await compareRoutes(plain, routes, { config });
    expect(run.tags).toEqual(['broken']);
    expect(run.test.outcomes[0]).toMatchObject({
      kind: 'error',
      error: { code, side: 'candidate' },
    });
    expect(run.stderr).toMatch(/FAILED: 1 broken test\n$/);
    expect(run.code).toBe(1);
  });
});

describe.concurrent('other faults', () => {
  test('a page that only the candidate has is new', async ({ expect }) => {
    const candidate = { ...plain, '/pricing': page(ARTICLE) };
    const { json, code } = await compareRoutes(plain, candidate, {
      args: ['--pages', 'pricing,/'],
      rounds: 1,
    });
    expect(json.tests[0]).toMatchObject({ name: '/pricing', chips: [{ tag: 'new' }] });
    expect(json.tests[0].metrics.lcp.candidate).toBeGreaterThan(0);
    expect(code).toBe(0);
  });

  test('a dropped page or image is retried, and never counted as a quick load', async ({
    expect,
  }) => {
    const dropping = (nth, body) => {
      let count = 0;
      return (request, response) => {
        // Chromium itself retries on a connection that it has used before.
        response.setHeader('connection', 'close');
        return ++count === nth ? void request.socket.destroy() : body;
      };
    };
    const site = (pageDrop, imageDrop) => ({
      '/': dropping(pageDrop, page(HERO)),
      '/hero.png': dropping(imageDrop, heroImage(20)),
    });
    const { test, tags, code } = await compareRoutes(site(3, 0), site(0, 5), { rounds: 4 });
    expect(tags).toContain('flaky');
    expect(test.outcomes[0].summary).toEqual({ rounds: 4, retries: 2 });
    expect(code).toBe(0);
  });

  test('a server that does not answer is named', async ({ expect }) => {
    const [up, down] = await Promise.all([serveRoutes(plain), serveRoutes(plain)]);
    await down.close();
    const { code, stderr } = await startComparing([up.url, `localhost:${down.port}`]).done.finally(
      up.close,
    );
    expect(stderr).toMatch(/SERVER_UNREACHABLE: The candidate.*ECONNREFUSED/);
    expect(stderr).not.toMatch(/\n\s+at /);
    expect(code).toBe(3);
  });

  test('a self-signed certificate is refused, and works with the opt-in', async ({ expect }) => {
    const { private: key, cert } = await generate([{ name: 'commonName', value: 'localhost' }], {
      keyType: 'ec',
      algorithm: 'sha256',
    });
    const site = await serveRoutes(plain, (handler) => createServer({ key, cert }, handler));
    const sides = Array(2).fill(`https://localhost:${site.port}`);
    const refused = await startComparing(sides).done;
    const allowed = await startComparing(sides, { args: ['--ignore-https-errors'], rounds: 1 })
      .done;
    await site.close();
    expect(refused.stderr).toMatch(/self-signed[\s\S]*--ignore-https-errors/);
    expect([refused.code, allowed.code]).toEqual([3, 0]);
  });

  test('folders with spaces and accents give a report that the stored files reproduce', async ({
    expect,
  }) => {
    const files = {
      'mon café/pricing/index.html': page(ARTICLE),
      'b b/pricing.html': page(ARTICLE),
    };
    const { json, cwd } = await startComparing(['mon café', 'b b'], {
      files,
      args: ['--pages', '/pricing/'],
      rounds: 2,
    }).done;
    expect(reportSchema.parse(json).tests[0].metrics.lcp.rounds).toBe(2);
    expect(JSON.parse(readFileSync(join(cwd, 'compare-results/report.json'), 'utf8'))).toEqual(
      json,
    );
    expect(await judgeStoredRun(json.meta.runDir)).toEqual(json);
  });

  test.for(['SIGINT', 'SIGTERM', 'SIGKILL'])(
    '%s keeps the samples and leaves no browser',
    async (signal, { expect }) => {
      const site = await serveRoutes(plain);
      const env = { CWV_HARNESS_HOME: folderWith() };
      const run = startComparing([site.url, site.url], { rounds: 500, env });
      const samples = () => {
        const out = join(run.cwd, 'compare-results');
        return readFileSync(
          join(
            out,
            readdirSync(out).find((name) => /^\d/.test(name)),
            'samples.jsonl',
          ),
          'utf8',
        );
      };
      await vi.waitFor(() => expect(samples()).toContain('"round":2'), 90_000);
      expect(processesWithEnv(env.CWV_HARNESS_HOME).length).toBeGreaterThan(1);
      run.child.kill(signal);
      const { code } = await run.done;
      if (signal === 'SIGKILL')
        expect((await startComparing([site.url, site.url], { rounds: 1, env }).done).code).toBe(0);
      else expect(code).toBe(130);
      await site.close();
      await vi.waitFor(() => expect(processesWithEnv(env.CWV_HARNESS_HOME)).toEqual([]), 5000);
      expect(samples()).toContain('"round":1');
    },
  );
});

test.concurrent('a slowdown that was accepted no longer fails', async ({ expect }) => {
  const sites = await Promise.all(
    [plain, { '/': after(900, page(ARTICLE)) }].map((routes) => serveRoutes(routes)),
  );
  const args = ['compare', ...sites.map(({ url }) => url), '--quick', '--rounds', '6', '--json'];
  const where = {
    cwd: folderWith({ 'cwv.config.json': BRISK }),
    env: { CWV_HARNESS_HOME: folderWith() },
  };
  const before = await runCli(args, where);
  await runCli(['accept', '--reason', 'The new search needs it'], where);
  const later = await runCli(args, where);
  await Promise.all(sites.map(({ close }) => close()));
  expect([before.code, later.code]).toEqual([1, 0]);
  expect(later.json.tests[0].chips).toContainEqual({ tag: 'accepted' });
});
