import { existsSync, mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { measure } from '../../src/compare/measure.ts';
import { loadProject } from '../../src/config/load.ts';
import { configSchema } from '../../src/config/schema.ts';
import { lanesOf } from '../../src/experiments/battery/battery.ts';
import { loadsAtOnce } from '../../src/experiments/battery/rig.ts';
import { isHeldOut } from '../../src/experiments/held-out.ts';
import { runExperiment } from '../../src/experiments/run.ts';
import { initHarness } from '../../src/experiments/scaffold.ts';
import { selftest } from '../../src/experiments/selftest.ts';
import { fieldLedger } from '../../src/field/record.ts';
import { init } from '../../src/setup/init/init.ts';
import { appendRecord } from '../../src/system/ledger/ledger.ts';
import { addDays } from '../../src/verdict/real-users/series.ts';
import { runCli } from '../support/cli.ts';
import { commit } from '../support/repositories.ts';
import { fakeRig, noisyLoads } from './fakes.ts';
import { gaining, projectWith } from './project.ts';

const refusal = (work, code, text = '') =>
  expect(work).rejects.toMatchObject({ code, message: expect.stringContaining(text) });
const RAW = 'harness/experiments/0001-idea/raw';

describe('the split', () => {
  test('holds out a third, keeps it as pages are added, and knows every spelling', async () => {
    const { cwd, configure } = projectWith();
    const again = async () => initHarness(await loadProject(cwd));
    expect((await again()).split).toEqual({ measured: ['/', '/about'], heldOut: ['/pricing'] });
    configure({ pages: ['/', '/about', 'Pricing/', '/a', '/b', '/c'] });
    const { split, files } = await again();
    expect(split.heldOut).toEqual(['/pricing', expect.stringMatching(/^\/[abc]$/)]);
    expect(files.every(({ action }) => action === 'kept')).toBe(true);

    const isKept = await isHeldOut({ root: cwd });
    const spellings =
      'pricing /PRICING/ //pricing /pricing.html /pricing/index.html /%70ricing /a/../pricing /pricing?x=1#top http://localhost:3000/pricing';
    expect(spellings.split(' ').filter((path) => !isKept(path))).toEqual([]);
    expect(['/', '/pricing/teams', '/pricings'].filter(isKept)).toEqual([]);
  });

  test('is made by init, and kept from measure', async () => {
    const { cwd } = projectWith();
    const { files, notes } = await init({}, { cwd });
    expect(files).toContainEqual({ path: 'harness/FOUNDING.md', action: 'created' });
    expect(notes.join()).toMatch(/\/pricing.*schedule install/);
    await refusal(measure({ pages: ['PRICING/'] }, { cwd }), 'HELD_OUT_PAGE');
  });

  test('says what is lost with too few pages', async () => {
    const { cwd } = projectWith({ pages: ['/', '/about'] });
    expect((await initHarness(await loadProject(cwd))).notes[0]).toContain('No page is held out');
  });
});

describe('new', () => {
  test('refuses what could not be a fair trial', async () => {
    const { register } = projectWith();
    await refusal(register({ pages: ['Pricing/'] }), 'HELD_OUT_PAGE');
    await refusal(register({ pages: ['/nowhere'] }), 'NO_SUCH_TARGET');
    await refusal(register({ rounds: 5 }), 'TOO_FEW_ROUNDS');
    await refusal(register({ profile: 'inp' }), 'METRIC_NOT_MEASURED');
    await refusal(register({ profile: 'speed' }), 'UNKNOWN_PROFILE');
    await refusal(register({ name: '../x' }), 'BAD_NAME');
    await refusal(register({ baseline: 'nope' }), 'UNKNOWN_BASELINE');
    const { registration } = await register({ pages: ['About/'], profile: 'TBT' });
    expect(registration).toMatchObject({
      name: '0001-idea',
      targetPages: ['/about'],
      objective: { profile: 'responsiveness' },
    });
    await refusal(register({ name: '0001-other' }), 'NAME_IN_USE');
  });

  test('takes more rounds for a stricter bar, and stores no secret', async () => {
    const usual = await projectWith().register();
    const project = projectWith({ alpha: 0.001, headers: { 'x-key': 'hunter2-hunter2' } });
    const strict = await project.register();
    expect([usual.registration.rounds, strict.registration.rounds]).toEqual([12, 18]);
    expect(project.read('harness/experiments/0001-idea/experiment.json')).not.toContain('hunter2');
  });
});

describe('run', () => {
  test('refuses another protocol, version or registration, and counts none of them', async () => {
    const { register, run, configure, edit, trials } = projectWith();
    const file = 'harness/experiments/0001-idea/experiment.json';
    await register();
    configure({ throttling: { phone: { rttMs: 40 } } });
    await refusal(run(), 'PROTOCOL_CHANGED', 'throttling.rttMs: 150 → 40');
    configure({});
    edit(file, (text) => text.replace('"harnessVersion": "', '"harnessVersion": "9'));
    await refusal(run(), 'PROTOCOL_CHANGED', 'cwv-harness: "9');
    edit(
      file,
      (text) =>
        `\ufeff${text.replace('"harnessVersion": "9', '"harnessVersion": "').replaceAll('\n', '\r\n')}`,
    );
    await run();
    edit(file, (text) => text.replace('"smallestEffect": 3', '"smallestEffect": 1'));
    await refusal(run(), 'REGISTRATION_CHANGED');
    expect(await trials()).toHaveLength(1);
  });

  test('counts a run that is abandoned, never grades it, and overwrites nothing', async () => {
    const { register, run, regrade, trials, context, read, faults } = projectWith();
    await register();
    const stop = new AbortController();
    const loads = noisyLoads({ gain: () => 20 });
    const rig = fakeRig((where) => {
      if (where.round === 5) stop.abort();
      return loads(where);
    });
    await expect(
      runExperiment({ experiment: '0001' }, { ...context, signal: stop.signal }, rig),
    ).rejects.toThrow();
    await refusal(regrade(), 'NO_SAMPLES');
    const partial = read(`${RAW}/samples.jsonl`);
    expect(await run()).toMatchObject({
      outcome: 'PROMOTE',
      number: 2,
      bar: 0.025,
      dir: expect.stringMatching(/raw-rerun-1$/),
    });
    expect(read(`${RAW}/samples.jsonl`)).toBe(partial);
    expect((await trials()).map(({ outcome }) => outcome)).toEqual(['ABANDONED', 'PROMOTE']);
    expect(read('harness/trials.jsonl')).toMatch(/"tree":"[\da-f]{40}".*"browserVersion":"1.2.3"/);
    expect(await faults({ deep: true })).toEqual([]);
  });

  test('never runs more slowed loads than there are cores', () => {
    const tests = [null, 'a', 'b'].map((arm) => ({ arm }));
    const lanes = (runner, cores) => lanesOf(tests, configSchema.parse({ runner }), cores).length;
    expect([1, 2, 4, 64].map((cores) => lanes({ parallelArms: true }, cores))).toEqual([
      1, 1, 2, 3,
    ]);
    expect(lanes({ parallelArms: true, concurrentPairs: false }, 2)).toBe(2);
    expect(lanes({}, 64)).toBe(1);
    const lighthouse = {
      sampler: 'lighthouse',
      concurrentPairs: true,
      throttlingMethod: 'devtools',
    };
    expect(loadsAtOnce(lighthouse, 8)).toBe(1);
  });
});

test('regrade recovers a crash for free, and counts another profile once', async () => {
  const { cwd, register, run, regrade, trials, faults, edit } = projectWith();
  await register();
  const blocker = join(cwd, RAW, 'report.json');
  const loads = noisyLoads({ gain: () => 20 });
  const crashing = fakeRig((where) => {
    mkdirSync(blocker, { recursive: true });
    return loads(where);
  });
  await expect(run(crashing)).rejects.toThrow();
  rmSync(blocker, { recursive: true });
  const outcomes = async () => (await trials()).map(({ outcome }) => outcome);
  expect(await outcomes()).toEqual(['UNGRADED']);
  await regrade();
  expect(await regrade({ profile: 'cls' })).toMatchObject({
    file: 'regrade-1-cls.json',
    bar: 0.025,
  });
  await regrade({ profile: 'cls' });
  expect(await outcomes()).toEqual(['PROMOTE', 'ITERATE']);
  expect(await faults({ deep: true })).toEqual([]);
  edit(`${RAW}/samples.jsonl`, (text) => text.replace('"lcp":', '"lcp":1'));
  await refusal(regrade(), 'RAW_CHANGED');
});

describe('verdict', () => {
  test('is only for the promoted files, and measures the held-out pages alone', async () => {
    const { cwd, register, run, verdict, edit, trials } = projectWith();
    await register();
    edit('site/index.html', () => 'B');
    await run(gaining(0));
    await refusal(verdict(), 'NOT_PROMOTED');
    await run();
    await refusal(verdict({ iAcceptTheCost: false }), 'COST_NOT_ACCEPTED');
    const shipped = commit(cwd);
    edit('site/index.html', () => 'C');
    await refusal(verdict(), 'NOT_THE_PROMOTED_TREE');
    expect(await verdict({ candidate: shipped })).toMatchObject({
      outcome: 'PASS',
      number: 3,
      pages: [{ page: '/pricing' }],
    });
    expect((await verdict({ candidate: shipped }, gaining(0))).outcome).toBe('FAIL');
    expect(await trials()).toHaveLength(4);
  });

  test("is refused once the promotion no longer clears today's bar", async () => {
    const { register, run, verdict, regrade, trials } = projectWith();
    await register({ pages: ['/'] });
    // Two rounds of twelve against it give p = 0.019.
    const lcpOf = ({ side, round }) => (side === 'baseline' ? 1000 : round % 6 === 1 ? 1010 : 900);
    expect((await run(fakeRig((where) => ({ metrics: { lcp: lcpOf(where) } })))).outcome).toBe(
      'PROMOTE',
    );
    await regrade({ profile: 'cls' });
    await regrade({ profile: 'fcp' });
    expect((await trials())[0]).toMatchObject({ outcome: 'PROMOTE', clearsBar: false });
    await refusal(verdict(), 'BELOW_TODAYS_BAR');
  });

  test('compares field windows around a ship date, and counts only if it can', async () => {
    const { cwd, register, run, verdict, trials, faults } = projectWith();
    await register();
    await run();
    await refusal(verdict({ shipDate: '1 March' }), 'BAD_OPTION');
    await refusal(verdict({ shipDate: '2026-03-01' }), 'TOO_LITTLE_FIELD_DATA');
    const windows = [2510, 2480, 2530, 2490, 2520, 2500, 2010, 1980, 2020].map((lcp, week) => {
      const firstDate = addDays('2026-01-01', 8 * week);
      return {
        page: null,
        device: 'phone',
        firstDate,
        lastDate: addDays(firstDate, 6),
        p75: { lcp },
      };
    });
    await appendRecord(fieldLedger(cwd), () => ({ source: 'rum', windows }));
    expect(await verdict({ shipDate: '2026-02-17' })).toMatchObject({
      outcome: 'PASS',
      effect: { value: expect.closeTo(-20, 0) },
    });
    expect((await verdict({ shipDate: '2026-02-01' })).outcome).toBe('FAIL');
    expect(await trials()).toHaveLength(3);
    expect(await faults({ deep: true })).toEqual([]);
  });
});

test('selftest passes a fair rig, fails a biased one, and counts nothing', async () => {
  const { context, trials } = projectWith();
  expect((await selftest({}, context, gaining(0))).ok).toBe(true);
  expect((await selftest({}, context, gaining(8))).ok).toBe(false);
  expect(await trials()).toEqual([]);
});

test('the commands print their results, and exit 1 on ITERATE', async () => {
  const { cwd, run } = projectWith();
  const cli = (line) => runCli(line.split(' '), { cwd });
  expect((await cli('screen --name Idea')).stdout).toContain('harness/analysis/idea.md');
  expect((await cli('new --name 0001-idea --smallest-effect 5%')).stdout).toContain(
    'LCP falls by 5% or more',
  );
  await run(gaining(0));
  const [regraded, board] = [
    await cli('regrade --experiment 0001'),
    await cli('leaderboard --html'),
  ];
  expect(regraded).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/FAILED: .*significance/),
  });
  expect(board.stdout).toMatch(/1 +0001-idea +run +LCP .* ITERATE +misses +significance/);
  expect(existsSync(join(cwd, 'harness/experiments/leaderboard.html'))).toBe(true);
  expect(await cli('verify-integrity --json')).toMatchObject({
    code: 0,
    json: { ok: true, trials: 1 },
  });
});
