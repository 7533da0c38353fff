import { afterEach, expect, test, vi } from 'vitest';
import { askForSummary } from '../../src/audit/ai-summary.ts';
import { runContext } from '../../src/system/context.ts';
import { folderWith } from '../support/folders.ts';
import { judged, VIOLATION } from './judged.ts';
import { standInClaude } from './stand-in.ts';

const metrics = { lcp: 4321, ttfb: 300, 'step:private step': 5 };
const tests = [judged([metrics], { violations: [VIOLATION] })];

/** The stand-in is all that is on PATH, so no real `claude` can be reached. */
function askWith(bin) {
  vi.stubEnv('PATH', bin);
  return askForSummary({ tests }, runContext());
}

afterEach(() => vi.unstubAllEnvs());

test('the model gets numbers, no tools, no project and nothing that a page or user wrote', async () => {
  const { bin, call } = standInClaude(JSON.stringify({ result: 'Start with [T1].' }));
  expect(await askWith(bin)).toEqual({ text: 'Start with /private on phone.' });
  const { args, files, prompt } = call();
  expect(args).toEqual(['-p', '--output-format', 'json', '--tools', '', '--strict-mcp-config']);
  expect(files).toEqual([]);
  expect(prompt).toMatch(/4321.*image-alt/s);
  expect(prompt).not.toMatch(/private/i);
});

test.each([
  [
    'an error as its result',
    JSON.stringify({ result: 'Not logged in', is_error: true }),
    0,
    /logged in/,
  ],
  ['a failing exit', JSON.stringify({ result: 'Overloaded' }), 1, /Overloaded/],
  ['no JSON', 'Hello', 0, /no answer/],
])('%s is only a warning', async (_, output, exitCode, message) => {
  const problem = await askWith(standInClaude(output, exitCode).bin);
  expect(problem).toMatchObject({ code: 'NO_AI_SUMMARY', message: expect.stringMatching(message) });
});

test('so is having no claude', async () => {
  expect((await askWith(folderWith())).message).toContain('not on PATH');
});
