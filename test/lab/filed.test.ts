import { execFileSync } from 'node:child_process';
import { appendFileSync, existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { labReport, labStatus } from '../../src/lab/filed/lab-report.ts';
import { runLab } from '../../src/lab/filed/run-lab.ts';
import { addVariant } from '../../src/lab/filed/scaffold.ts';
import { runCli } from '../support/cli.ts';
import { costs, labWith, verdictsOf } from './support.ts';

afterEach(() => vi.unstubAllEnvs());

test('from new to report, through the command line', async () => {
  const where = ['--dir', 'my labs'];
  const flags = ['--criterion', 'cost < v1', '--command', costs(5), ...where];
  const { cwd } = await runCli(['lab', 'new', 'Cheaper model', ...flags]);
  await runCli(['lab', 'add', 'cheaper-model', '--command', costs(7), ...where], { cwd });
  const { code, stdout, stderr } = await runCli(['lab', 'run', ...where], { cwd });
  expect(stdout).toMatch(/^Failure: 0 of 1 variant passed/);
  expect(stdout).toMatch(/Report: my labs\/cheaper-model-\d{8}-\d{6}\/REPORT.html\n$/);
  expect([code, stderr.endsWith('FAILED: no variant passed\n')]).toEqual([1, true]);
});

test('a parallel lab signs off every variant, and files the numbers', async () => {
  const lab = await labWith({ commands: [costs(5), costs(4), costs(2), costs(6), 'echo hi'] });
  const result = await lab.run();
  expect(verdictsOf(result)).toEqual(['REFERENCE', 'PASS', 'PASS', 'FAIL', 'FAIL']);
  expect(result).toMatchObject({ outcome: 'winner', winner: 'v3', tiedWith: [], tried: 4 });
  expect(lab.read('v3/verdict.md')).toMatch(/# v3: PASS.*\| cost < v1 \| holds \| 2 /s);
  expect(lab.read('v5/verdict.md')).toContain('no number or boolean for cost');

  const status = lab.read('STATUS.md');
  expect(await lab.run()).toEqual(result);
  expect(lab.read('STATUS.md')).toBe(status);

  execFileSync('git', ['init', '-q'], { cwd: lab.path });
  const seen = execFileSync('git', ['ls-files', '-o', '--exclude-standard'], { cwd: lab.path });
  expect(String(seen)).toContain('v1/verdict.md');
  expect(String(seen)).not.toContain('transcript');
});

test('criteria freeze, and an edit is recorded once and shown', async () => {
  const lab = await labWith({ commands: [costs(5), costs(6)] });
  await lab.run();
  lab.edit('hypothesis.md', '\n  - cost < v1', '\n  - cost < 10');
  await labStatus({}, lab.context);
  const result = await lab.run();
  expect(result).toMatchObject({ outcome: 'failure', criteria: ['cost < v1'] });
  expect(result.criteriaEdits).toEqual([expect.stringContaining('cost < 10')]);
  expect(lab.read('REPORT.html')).toContain('edited after they froze');
});

test('a misspelt metric can be mended while no run has worked', async () => {
  const lab = await labWith({ criteria: ['cots < v1'], commands: [costs(5), costs(4)] });
  expect((await lab.run()).outcome).toBe('failure');
  lab.edit('hypothesis.md', 'cots', 'cost');
  expect(await lab.run()).toMatchObject({ winner: 'v2', tried: 1, criteriaEdits: [] });
});

test('iterating measures each variant beside the best so far, against a rising bar', async () => {
  const commands = [costs(9), costs(5)];
  const lab = await labWith({ mode: 'iterate', criteria: ['cost < best'], commands });
  await lab.run();
  await addVariant({ command: costs(7) }, lab.context);
  const second = await lab.run();
  expect(verdictsOf(second)).toEqual(['REFERENCE', 'PASS', 'FAIL']);

  lab.edit('v3/artifact/run.sh', '7', '3');
  expect(verdictsOf(await labStatus({}, lab.context))[2]).toBe('changed');
  const third = await lab.run();
  expect(third).toMatchObject({ winner: 'v3', tried: 3 });
  expect(third.variants[2].result).toMatchObject({ baseline: 'v2', alpha: 0.05 / 12 });
  expect(lab.read('v2/runs/transcript.log')).toContain('trial 3');
});

test("a case's text is data, and each run gets a clean copy", async () => {
  const text = `$(touch "$LAB_DIR/hit") \`touch "$LAB_DIR/hit"\`; it's "two"\nlines`;
  const script = `test ! -e left; touch left
cat > "$LAB_OUTPUT/stdin"; printf %s "$LAB_CASE_PATH" > "$LAB_OUTPUT/env"; ${costs(2)}`;
  const lab = await labWith(
    { criteria: ['cost < 3'], commands: [script], cases: 'in.jsonl' },
    { 'in.jsonl': `{"path": "nul\\u0000"}\n${JSON.stringify({ path: text })}\n` },
  );
  expect((await lab.run()).variants[0].result).toMatchObject({ verdict: 'CONCERNS', runs: 2 });
  expect(lab.read('v1/runs/output/env')).toBe(text);
  expect(JSON.parse(lab.read('v1/runs/output/stdin'))).toEqual({ path: text });
  expect(existsSync(join(lab.path, 'hit'))).toBe(false);
  expect(readdirSync(join(lab.path, 'v1/artifact'))).toEqual(['run.sh']);
});

test('an interrupted lab resumes without repeating a finished run', async () => {
  const logged = (cost) => `echo "$LAB_VARIANT $LAB_CASE_ID" >> "$LAB_DIR/log"; ${costs(cost)}`;
  const lab = await labWith(
    { commands: [logged(5), logged(4)], cases: 'in.csv' },
    { 'in.csv': 'id\n1\n2\n3\n4\n5\n6\n7\n8\n' },
  );
  const stop = new AbortController();
  const onProgress = ({ message }) => message.startsWith('Run 5 ') && stop.abort();
  await expect(runLab({}, { ...lab.context, signal: stop.signal, onProgress })).rejects.toThrow();
  expect(verdictsOf(await labStatus({}, lab.context))).toEqual(['unfinished', 'unfinished']);
  appendFileSync(join(lab.path, 'trials/1.samples.jsonl'), '{"version":1,"te');

  expect(await lab.run({ jobs: 3, maxRuns: 11 })).toMatchObject({ winner: 'v2', tried: 1 });
  const runs = lab.read('log').trim().split('\n');
  expect([runs.length, new Set(runs).size]).toEqual([16, 16]);
});

test('measuring a failed reference again also takes up the variants it held back', async () => {
  const lab = await labWith({ commands: [`test -e "$LAB_DIR/mended"; ${costs(5)}`, costs(4)] });
  const broken = await lab.run();
  expect([broken.outcome, ...verdictsOf(broken)]).toEqual(['failure', 'FAIL', 'CONCERNS']);
  expect(broken.nextSteps).toEqual([expect.stringMatching(/--again v1$/)]);

  appendFileSync(join(lab.path, 'mended'), '');
  const mended = await lab.run({ again: ['v1'] });
  expect(mended).toMatchObject({ winner: 'v2', tried: 2 });
  expect(mended.variants[1].result.alpha).toBe(0.05 / 6);
});

test('jobs overlap', async () => {
  const meet = (other) =>
    `touch "$LAB_DIR/$LAB_VARIANT.up"; until [ -e "$LAB_DIR/${other}.up" ]; do sleep 0.01; done`;
  const commands = [`${meet('v2')}; ${costs(5)}`, `${meet('v1')}; ${costs(4)}`];
  expect((await (await labWith({ commands })).run({ jobs: 2, timeoutMs: 10_000 })).winner).toBe(
    'v2',
  );
});

test('secrets stay out of every file, even when the report is made without them', async () => {
  vi.stubEnv('SOME_API_KEY', 'sk-from-the-env');
  const command = 'OTHER_TOKEN=typed-in-the-script\necho "$SOME_API_KEY $OTHER_TOKEN"; exit 1';
  const lab = await labWith({ criteria: ['cost < 3'], commands: [command] });
  await lab.run();
  vi.unstubAllEnvs();
  await labReport({}, lab.context);
  expect(lab.read('REPORT.html')).toContain('[masked] [masked]');
  for (const file of [
    'REPORT.html',
    'v1/verdict.md',
    'trials/record.json',
    'trials/1.samples.jsonl',
  ]) {
    expect(lab.read(file), file).not.toMatch(/sk-from-the-env|typed-in-the-script/);
  }
});

test("the user's templates override ours, and files saved on Windows work", async () => {
  const lab = await labWith(
    { criteria: ['cost < 3'], commands: [costs(2)] },
    { 'harness-lab/templates/verdict.md': '{{variant}} got {{verdict}}' },
  );
  for (const file of ['hypothesis.md', 'INTENT.md', 'v1/artifact/run.sh']) {
    lab.edit(file, /\n/g, '\r\n');
    lab.edit(file, /^/, '\ufeff');
  }
  await lab.run();
  expect(lab.read('v1/verdict.md')).toBe('v1 got PASS');
});

test.each([
  [{ criteria: [] }, {}, 'NO_CRITERIA'],
  [{ criteria: ['cost < v7'] }, {}, 'UNKNOWN_VARIANT'],
  [{ criteria: ['cost < best'] }, {}, 'BAD_CRITERION'],
  [{ commands: [] }, {}, 'NO_SCRIPT'],
  [{ criteria: ['wallTime < v1'] }, { jobs: 2 }, 'JOBS_WITH_TIME'],
  [{}, { maxRuns: 79 }, 'TOO_MANY_RUNS'],
  [{}, { lab: 'other' }, 'NO_LAB'],
])('a lab made with %j and run with %j is refused before any run', async (made, run, code) => {
  const lab = await labWith({ commands: [costs(2), costs(3)], ...made });
  await expect(lab.run(run)).rejects.toMatchObject({ code });
  expect(existsSync(join(lab.path, 'trials'))).toBe(false);
});

test('a misspelt setting is named', async () => {
  const lab = await labWith({ commands: [costs(2)] });
  lab.edit('hypothesis.md', 'cases:', 'repaets: 3\ncases:');
  await expect(lab.run()).rejects.toThrow(/repaets/);
});
