import { existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { describe, expect, it, onTestFinished } from 'vitest';
import { readFieldRecord } from '../../src/field/record.ts';
import { takeFieldSnapshot } from '../../src/field/snapshot.ts';
import { runContext } from '../../src/system/context.ts';
import { listenOnLoopback } from '../../src/system/listen.ts';
import { capture } from '../../src/system/processes/capture.ts';
import { runCli } from '../support/cli.ts';
import { folderWith } from '../support/folders.ts';

const KEY = 'not-a-real-key';
const snapshot = (cwd, field, dryRun) =>
  takeFieldSnapshot({ config: { field }, dryRun }, runContext({ cwd }));
const ledgerOf = (cwd) => readFileSync(join(cwd, 'harness/field.jsonl'), 'utf8');

const period = (day) => ({
  firstDate: { year: 2026, month: 3, day },
  lastDate: { year: 2026, month: 3, day: day + 27 },
});
const HISTORY = {
  metrics: {
    largest_contentful_paint: { percentilesTimeseries: { p75s: [2500, null, 2300] } },
    cumulative_layout_shift: { percentilesTimeseries: { p75s: [null, null, '0.05'] } },
    navigation_types: { fractionTimeseries: {} },
  },
  collectionPeriods: [1, 2, 3].map(period),
};
const DAILY = {
  metrics: { largest_contentful_paint: { percentiles: { p75: 2200 } } },
  collectionPeriod: period(4),
};
const failure = (code, status, message) => [code, { error: { code, status, message } }];
const QUOTA = failure(429, 'RESOURCE_EXHAUSTED', 'Quota exceeded');

/** A stand-in for the API. `override` may answer a request in place of the usual record. */
async function cruxProject(override = () => {}, settings = {}) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const asked = { url: request.url, body: await json(request) };
    const record = request.url.includes('History') ? HISTORY : DAILY;
    const [status, body] = override(asked, requests.push(asked)) ?? [200, { record }];
    response.writeHead(status, { 'retry-after': '0' }).end(JSON.stringify(body));
  });
  const { port, close } = await listenOnLoopback(server);
  onTestFinished(close);
  const crux = {
    origin: 'https://www.shop.test/',
    devices: ['phone'],
    keyEnv: 'STAND_IN',
    endpoint: `http://127.0.0.1:${port}`,
    ...settings,
  };
  const cwd = folderWith({
    '.env.local': `\ufeffexport STAND_IN="${KEY}"\r\n`,
    'cwv.config.json': { field: { crux } },
  });
  return { cwd, crux, requests };
}

describe('CrUX', () => {
  it('records history and the latest day, with gaps left as gaps, and only once', async () => {
    const { cwd, crux, requests } = await cruxProject();
    await snapshot(cwd, { crux });
    expect(requests[0]).toMatchObject({
      url: `/v1/records:queryHistoryRecord?key=${KEY}`,
      body: { origin: 'https://www.shop.test', formFactor: 'PHONE', collectionPeriodCount: 40 },
    });
    const series = await readFieldRecord(cwd);
    expect(series.map(({ metric, points }) => [metric, ...points.map((p) => p.p75)])).toEqual([
      ['lcp', 2500, 2300, 2200],
      ['cls', 0.05],
    ]);
    const first = ledgerOf(cwd);
    expect((await snapshot(cwd, { crux })).sources).toMatchObject([{ windows: 3, added: 0 }]);
    expect(ledgerOf(cwd)).toBe(first);
  });

  it('takes no data for an answer, not a failure', async () => {
    const noData = failure(404, 'NOT_FOUND', 'chrome ux report data not found');
    const { cwd, crux } = await cruxProject(({ body }) => body.url && noData, { pages: ['rare'] });
    expect(await snapshot(cwd, { crux })).toMatchObject({
      exitCode: 0,
      sources: [{ added: 3, notes: ['CrUX has no data on https://www.shop.test/rare (phone).'] }],
    });
  });

  it('tries again after a 429', async () => {
    const { cwd, crux } = await cruxProject((_, count) => (count <= 2 ? QUOTA : undefined));
    expect(await snapshot(cwd, { crux })).toMatchObject({ exitCode: 0, sources: [{ added: 3 }] });
  });

  it('keeps what it has when the quota stays spent', async () => {
    const { cwd, crux } = await cruxProject((_, count) => (count > 1 ? QUOTA : undefined));
    expect(await snapshot(cwd, { crux })).toMatchObject({
      exitCode: 3,
      sources: [{ added: 2, problem: { code: 'CRUX_QUOTA' } }],
    });
  });

  it('neither prints nor stores the key, even when the server repeats it', async () => {
    const { cwd } = await cruxProject(({ url }, count) =>
      count > 1 ? failure(400, 'INVALID_ARGUMENT', `Bad request ${url}`) : undefined,
    );
    const { code, stdout, stderr } = await runCli(['field', 'snapshot', '--verbose'], { cwd });
    expect([code, stderr]).toEqual([3, expect.stringContaining('key=[masked]')]);
    expect(stdout).toMatch(/phone +2300 ms +0\.05 +2026-03-03 to 2026-03-30 +1\n/);
    expect(stdout + stderr + ledgerOf(cwd)).not.toContain(KEY);
  });

  it("does not print a database's password that the RUM command logs", async () => {
    const cwd = folderWith({ '.env': 'DATABASE_URL=postgres://rum:high-water@db/vitals' });
    const { sources } = await snapshot(cwd, { rumCommand: 'echo "$DATABASE_URL" >&2; exit 1' });
    expect(sources[0].problem.message).toContain('postgres://rum:[masked]@db');
  });

  it('is recorded although the RUM command fails', async () => {
    const { cwd, crux } = await cruxProject();
    const { sources } = await snapshot(cwd, {
      crux,
      rumCommand: 'echo "no $STAND_IN" >&2; exit 7',
    });
    expect(sources).toMatchObject([
      { problem: { message: 'field.rumCommand ended with exit code 7.\nno [masked]' } },
      { added: 3 },
    ]);
  });
});

describe('a RUM command', () => {
  const rumCommand = 'printf "to,lcp,n\\n$CWV_FIELD_LAST_DATE,900,$CWV_FIELD_WINDOW_DAYS"';

  it('is told the window, which counts once even from two runs at a time', async () => {
    const cwd = folderWith();
    await Promise.all([1, 2].map(() => snapshot(cwd, { rumCommand, windowDays: 3 })));
    expect(ledgerOf(cwd).trim().split('\n')).toHaveLength(1);
    expect(await readFieldRecord(cwd)).toMatchObject([{ points: [{ p75: 900, samples: 3 }] }]);
  });

  it('writes nothing in a dry run', async () => {
    const cwd = folderWith();
    expect((await snapshot(cwd, { rumCommand }, true)).sources).toMatchObject([{ added: 1 }]);
    expect(existsSync(join(cwd, 'harness'))).toBe(false);
  });

  it.each([
    ['sleep 60', { timeoutSeconds: 0.1 }, 'took over 0.1 s'],
    ['yes', { maxMegabytes: 1 }, 'printed over 1 MB'],
    ['sleep 60 & echo done', {}, null],
  ])('is not waited for without end: %s', async (command, limits, failure) => {
    expect((await capture(command, { ...runContext(), ...limits })).failure).toBe(failure);
  });
});
