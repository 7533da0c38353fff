import { cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { writeReports } from '../../src/compare/compare.ts';
import { pagesLedger } from '../../src/experiments/held-out.ts';
import { verifyIntegrity } from '../../src/experiments/integrity.ts';
import { readTrials } from '../../src/experiments/record/trial-ledger.ts';
import { recordGrade } from '../../src/experiments/trial.ts';
import { appendRecord } from '../../src/system/ledger/ledger.ts';
import { commit, gitIn } from '../support/repositories.ts';
import { gaining, projectWith } from './project.ts';

const EXPERIMENT = 'harness/experiments/0001-idea';
const LEDGER = 'harness/trials.jsonl';
const STRICT = { smoke: { command: 'npm test' }, budgets: { lcp: 4000 } };
const original = projectWith(STRICT);

beforeAll(async () => {
  await original.register({ pages: ['/'] });
  await original.run(gaining(0));
});

/** A project with one failed trial, committed. */
function copy() {
  const project = projectWith(STRICT);
  cpSync(join(original.cwd, 'harness'), join(project.cwd, 'harness'), { recursive: true });
  commit(project.cwd);
  return project;
}

test.each([
  ['an edited line', LEDGER, (text) => text.replace('ITERATE', 'PROMOTE'), 'LEDGER_EDITED'],
  ['a deleted line', LEDGER, (text) => text.replace(/.*\n$/, ''), 'LEDGER_RECORD_LOST'],
  ['a truncated line', LEDGER, (text) => text.slice(0, -40), 'LEDGER_TRUNCATED'],
  [
    'a moved page',
    'harness/pages.jsonl',
    (text) => text.replace(/(\/about)(.*)(\/pricing)/, '$3$2$1'),
    'LEDGER_EDITED',
  ],
  [
    'an edited sample',
    `${EXPERIMENT}/raw/samples.jsonl`,
    (text) => text.replace('"lcp":', '"lcp":1'),
    'RAW_CHANGED',
  ],
  [
    'an edited grade',
    `${EXPERIMENT}/raw/grade.json`,
    (text) => text.replace('ITERATE', 'PROMOTE'),
    'GRADE_CHANGED',
  ],
  [
    'an edited report',
    `${EXPERIMENT}/raw/report.json`,
    (text) => text.replace('"delta": ', '"delta": 1e9, "was": '),
    'REPORT_CHANGED',
  ],
  [
    'an edited registration',
    `${EXPERIMENT}/experiment.json`,
    (text) => text.replace('"smallestEffect": 3', '"smallestEffect": 1'),
    'REGISTRATION_CHANGED',
  ],
])('%s fails, even once it is committed', async (_, file, change, code) => {
  const { cwd, edit, faults } = copy();
  edit(file, change);
  commit(cwd);
  expect(await faults()).toEqual([code]);
});

test('another clone, formatted JSON, a report written again and tighter gates are no fault', async () => {
  const { cwd, configure, faults, edit } = copy();
  for (const name of ['experiment', 'raw/battery', 'raw/probes', 'raw/grade']) {
    edit(`${EXPERIMENT}/${name}.json`, (text) => JSON.stringify(JSON.parse(text), null, '\t'));
  }
  await writeReports(join(cwd, EXPERIMENT, 'raw'));
  configure({ alpha: 0.01, experiments: { gates: { jsGrowthBytes: 0 } } });
  expect(await faults({ deep: true })).toEqual([]);
});

test('a deleted harness folder fails, and --restore brings the ledgers back', async () => {
  const { cwd, faults, trials } = copy();
  rmSync(join(cwd, 'harness'), { recursive: true });
  expect(await faults()).toContain('LEDGER_RECORD_LOST');
  expect(await faults({ restore: true })).not.toContain('LEDGER_RECORD_LOST');
  expect(await trials()).toHaveLength(1);
});

test('records with sound hashes cannot move a page or invent a promotion', async () => {
  const { cwd, faults, read } = copy();
  const project = { root: cwd };
  await appendRecord(pagesLedger(project), () => ({ measured: ['/Pricing/'], heldOut: [] }));
  const grade = JSON.parse(read(`${EXPERIMENT}/raw/grade.json`));
  await recordGrade(project, (await readTrials(project))[0], { ...grade, outcome: 'PROMOTE' });
  expect(await faults({ deep: true })).toEqual(['PAGE_MOVED', 'GRADE_UNFOUNDED']);
});

test('each way to loosen a gate fails, and stops `new`, until it is amended on record', async () => {
  const { configure, faults, register, context } = copy();
  for (const looser of [
    { alpha: 0.1 },
    { thresholds: { tbt: 500 } },
    { budgets: {} },
    { smoke: { command: 'true' } },
    { pages: ['/'] },
    { cloaking: { stripPatterns: ['.*'] } },
    { experiments: { arms: {} } },
    { experiments: { profiles: { lcp: { metric: 'lcp', smallestEffect: 1 } } } },
    { experiments: { gates: { deferredWorkMs: 900 } } },
  ]) {
    configure(looser);
    expect(await faults(), JSON.stringify(looser)).toEqual(['GATES_WEAKENED']);
  }
  await expect(register()).rejects.toThrow('experiments.gates.deferredWorkMs: 50 → 900');
  await register({ amendGates: 'The chat widget loads late on purpose.' });
  expect(await verifyIntegrity({}, context)).toMatchObject({
    ok: true,
    findings: [{ code: 'GATES_AMENDED' }],
  });
});

test('two branches that each add a trial merge cleanly, and both count', async () => {
  const { cwd, register, run, trials, faults } = copy();
  for (const name of ['left', 'right']) {
    gitIn(cwd, 'switch', '--create', name, 'main');
    await register({ name, pages: ['/'] });
    await run(gaining(20), '2');
    commit(cwd);
  }
  gitIn(cwd, 'merge', '--no-edit', 'left');
  expect((await trials()).map(({ experiment }) => experiment)).toEqual([
    '0001-idea',
    '0002-left',
    '0002-right',
  ]);
  expect(await faults()).toEqual([]);
  await expect(run(gaining(20), '2')).rejects.toMatchObject({ code: 'AMBIGUOUS_EXPERIMENT' });
});

test('a ledger that was deleted sets no bar until it is restored', async () => {
  const project = copy();
  rmSync(join(project.cwd, LEDGER));
  await expect(project.run(gaining(0))).rejects.toMatchObject({ code: 'LEDGER_RECORD_LOST' });
});
