import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { compareCommands } from '../../src/lab/compare-commands.ts';
import { runContext } from '../../src/system/context.ts';
import { startTimeOf } from '../../src/system/processes/table.ts';
import { winnerOf } from '../../src/verdict/variants/command-comparison.ts';
import { runCli } from '../support/cli.ts';
import { folderWith } from '../support/folders.ts';

const prints = (metrics) => `echo '${JSON.stringify(metrics)}'`;

async function compare(commands, options = {}) {
  const cwd = folderWith();
  const result = await compareCommands({ commands, ...options }, runContext({ cwd }));
  return { ...result, read: (file) => readFileSync(join(cwd, file), 'utf8') };
}

test('judges printed numbers and booleans the way the user says', async () => {
  const { commands, unjudgedMetrics } = await compare(
    [prints({ size: 100, ok: false, seed: 1 }), prints({ size: 150, ok: true, seed: 2 })],
    { lower: ['size'], higher: ['ok'], rounds: 8 },
  );
  expect(commands[1]).toMatchObject({
    verdict: 'mixed',
    metrics: {
      size: { baseline: 100, candidate: 150, delta: 50, rounds: 8, verdict: 'worse' },
      ok: { baseline: 0, candidate: 1, pValue: expect.closeTo(2 / 256), verdict: 'better' },
    },
  });
  expect(unjudgedMetrics).toEqual(['seed']);
});

test('warms up, prepares before every run and swaps the order', async () => {
  const { read } = await compare(['printf A >> log', 'printf B >> log'], {
    prepare: ['printf . >> log'],
    rounds: 2,
  });
  expect(read('log')).toBe('.A.B.A.B.B.A');
});

test('a command that fails never wins, and fails the run', async () => {
  const args = ['lab', 'compare', 'sleep 0.01', 'echo broken >&2; exit 3', '--json'];
  const { code, json, stderr } = await runCli(args);
  expect([code, json.winner]).toEqual([1, null]);
  expect(json.commands[1]).toMatchObject({ verdict: 'failed', metrics: {} });
  expect(json.commands[1].failure.message).toBe('It exited with code 3: broken');
  expect(stderr).toMatch(/FAILED: 1 command failed\n$/);
});

test('a secret typed into a command is not shown', async () => {
  const { commands } = await compare(['true', `MY_KEY=typed-here sh -c 'echo $MY_KEY; exit 1'`]);
  expect(commands[1].failure.message).toContain('[masked]');
  expect(JSON.stringify(commands)).not.toContain('typed-here');
});

test('a late failure takes back what the command had earned', async () => {
  const late = 'echo x >> runs; test $(wc -l < runs) -lt 4';
  const { commands } = await compare(['true', late], { rounds: 8 });
  expect(commands[1]).toMatchObject({ verdict: 'failed', metrics: {} });
});

test.each([
  ['hangs', "trap '' TERM; sleep 60 & echo $! > pid; wait", { timeoutMs: 1000 }, 'TIMED_OUT'],
  ['floods', 'yes & echo $! > pid; wait', { maxOutputBytes: 1e6 }, 'TOO_MUCH_OUTPUT'],
  ['prints no metrics', 'sleep 60 & echo $! > pid; echo hi', { lower: ['size'] }, 'NO_METRICS'],
  ['leaves a child', 'sleep 60 & echo $! > pid', {}, undefined],
])('a command that %s gets a verdict and leaves no process', async (_, command, options, code) => {
  const { commands, read } = await compare([prints({ size: 1 }), command], {
    rounds: 1,
    ...options,
  });
  expect(commands[1].failure?.code).toBe(code);
  await expect.poll(() => startTimeOf(Number(read('pid')))).toBeNull();
});

test.each([
  [['true'], {}, 'TOO_FEW_COMMANDS'],
  [['true', 'true'], { rounds: 0 }, 'OUT_OF_RANGE'],
  [['true', 'true'], { higher: ['x'], lower: ['x'] }, 'CONFLICTING_DIRECTION'],
  [['true', 'true'], { prepare: ['false'] }, 'PREPARE_FAILED'],
])('refuses %j with %j', async (commands, options, code) => {
  await expect(compare(commands, options)).rejects.toMatchObject({ code });
});

test('of two better commands, one wins only if their intervals lie apart', () => {
  const better = (id, interval) => ({ id, verdict: 'better', metrics: { time: { interval } } });
  const baseline = { id: 'A', metrics: {} };
  expect(winnerOf([baseline, better('B', [-9, -5]), better('C', [-20, -10])])).toBe('C');
  expect(winnerOf([baseline, better('B', [-12, -5]), better('C', [-20, -10])])).toBeNull();
});
