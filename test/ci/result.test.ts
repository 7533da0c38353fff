import { cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { DomUtils, parseDocument } from 'htmlparser2';
import { micromark } from 'micromark';
import { gfm, gfmHtml } from 'micromark-extension-gfm';
import { SaxesParser } from 'saxes';
import { expect, test } from 'vitest';
import { readResult } from '../../src/compare/runs/result.ts';
import { renderJunit } from '../../src/report/junit.ts';
import { renderMarkdown, renderProblemMarkdown } from '../../src/report/markdown.ts';
import { plain } from '../../src/report/markdown-text.ts';
import { runCli } from '../support/cli.ts';
import { folderWith, writeFiles } from '../support/folders.ts';
import { githubStandIn } from './github-stand-in.ts';
import { loadDetail, SLOWER, storeRun } from './stored-runs.ts';

const AWKWARD = [
  ...['</details>', '<img src=x>', '<!--', '@octocat', '#12', 'GH-3', '[a](b)', '![a](b)', '[^1]'],
  ...['https://example.com', 'www.example.com', 'a@example.com', ':smile:', '$x$', '&amp;', '~~'],
  ...[
    '|',
    '\\',
    '`',
    '``',
    '*',
    '_',
    '# ',
    '- ',
    '1. ',
    '---',
    '> ',
    '[x] ',
    ' ',
    '\n',
    'é',
    ']]>',
  ],
];

function rendered(markdown) {
  const options = { allowDangerousHtml: true, extensions: [gfm()], htmlExtensions: [gfmHtml()] };
  return parseDocument(micromark(markdown, options));
}

const all = (tag, within) => DomUtils.getElementsByTagName(tag, within);
const textIn = (tag, within) => DomUtils.textContent(all(tag, within)[0]);
const tagsIn = (page) => all('*', page).map(({ name }) => name);

/** Every element of a document, by a parser that throws on XML which is not well formed. */
function elementsOf(xml) {
  const elements = [];
  const parser = new SaxesParser();
  parser.on('opentag', ({ name, attributes }) => elements.push({ tag: name, ...attributes }));
  parser.write(xml).close();
  return elements;
}

const run = await storeRun({ '/same': {}, '/slow': SLOWER }, { detailOf: loadDetail(3) });

test('prints the verdict in each format, with its exit code', async () => {
  const formats = [[], ['--json'], ['--format', 'markdown'], ['--format', 'junit']];
  const answers = await Promise.all(formats.map((flags) => runCli(['result', ...flags], run)));
  for (const { code, stderr } of answers) {
    expect([code, stderr]).toEqual([1, 'FAILED: 1 perf regression\n']);
  }
  const [text, { json }, markdown, junit] = answers;
  expect(text.stdout).toMatch(/^Failed: 1 perf regression\. LCP \+\d+ ms for \/slow on phone/);
  expect(json).toEqual(JSON.parse(JSON.stringify(run.report)));

  const page = rendered(markdown.stdout);
  expect(textIn('h3', page)).toMatch(/^\/slow on phone: regression/);
  expect(textIn('ul', page)).toContain('hero.jpg grew by 60 kB');
  expect(textIn('h3', all('details', page))).toMatch(/^\/same on phone: no difference/);

  expect(elementsOf(junit.stdout).slice(1)).toMatchObject([
    { tag: 'testsuite', tests: '2', failures: '1', errors: '0' },
    { tag: 'testcase', name: '/same on phone' },
    { tag: 'system-out' },
    { tag: 'testcase', name: '/slow on phone' },
    { tag: 'failure', type: 'regression' },
  ]);
});

test('comments on the pull request of the event; a refusal changes no exit code', async () => {
  const end = { sha: 'a'.repeat(40) };
  const event = folderWith({ 'event.json': { pull_request: { number: 7, base: end, head: end } } });
  const comment = async (conditions) => {
    const { env, comments } = await githubStandIn(conditions);
    const GITHUB_EVENT_PATH = join(event, 'event.json');
    const args = ['result', run.dir, '--github-comment', '--json'];
    return { comments, ...(await runCli(args, { env: { ...env, GITHUB_EVENT_PATH } })) };
  };
  const [own, fork] = await Promise.all([comment(), comment({ readOnly: true })]);
  expect(own.comments[0].body).toContain('Failed: 1 perf regression');
  expect(fork.stderr).toMatch(/^No comment: GitHub answered 403.*\nFAILED: 1 perf regression\n$/);
  expect([own.code, fork.code]).toEqual([1, 1]);
});

test('reads a run that was moved or killed, and refuses a damaged one or none', async () => {
  const dir = folderWith();
  await expect(readResult({ dir })).rejects.toMatchObject({ code: 'NO_SUCH_RUN' });
  cpSync(run.dir, dir, { recursive: true });
  expect((await readResult({ dir: join(dir, 'report.json') })).meta.runDir).toBe(dir);
  writeFiles(dir, { 'report.json': '{"schemaVersion": 1, "summary": {"exitCode": 0}}' });
  await expect(readResult({ dir })).rejects.toMatchObject({ code: 'UNKNOWN_FORMAT_VERSION' });
  for (const file of ['report.json', 'ending.json']) rmSync(join(dir, file));
  expect((await readResult({ dir })).summary.exitCode).toBe(130);
});

test.each([
  [0, {}],
  [4, { strict: true }],
  [3, { ending: { error: { code: 'GONE', message: 'It crashed.', nextStep: 'Run again.' } } }],
  [130, { ending: { interrupted: true } }],
])('JUnit is green only when the exit code is 0: %i', async (exitCode, options) => {
  const { report } = await storeRun({ '/noisy': { spreadMs: 900 } }, options);
  const faults = elementsOf(renderJunit(report)).filter(({ tag }) => /failure|error/.test(tag));
  expect([report.summary.exitCode, faults.length]).toEqual([exitCode, exitCode === 0 ? 0 : 1]);
});

test('any text stays text in a Markdown heading, list and table', () => {
  const texts = fc.array(fc.constantFrom(...AWKWARD, 'word'), { minLength: 1, maxLength: 8 });
  const bare = (text) => text.replace(/[`\s]/g, '');
  fc.assert(
    fc.property(texts, (parts) => {
      const text = `${parts.join('')}.`;
      const safe = plain(text);
      const page = rendered(`### ${safe}\n\n- ${safe}\n\n| ${safe} | b |\n| - | - |`);
      expect(
        tagsIn(page)
          .filter((tag) => tag !== 'code')
          .join(),
      ).toBe('h3,ul,li,table,thead,tr,th,th');
      for (const place of ['h3', 'li', 'th']) {
        expect(bare(textIn(place, page))).toBe(bare(text));
      }
      for (const code of all('code', page)) DomUtils.removeElement(code);
      expect(DomUtils.textContent(page)).not.toMatch(/[@#$]|:\/\/|www\.|GH-3|:smile:/);
    }),
    { seed: 1, numRuns: 300 },
  );
});

test('no field of a report adds an element to Markdown or XML', () => {
  const withText = (text) => {
    const problem = { code: 'CODE', message: text, nextStep: text };
    const meta = { ...run.report.meta, baseline: text, errors: [problem], warnings: [problem] };
    const tests = run.report.tests.map((each) => ({
      ...each,
      name: text,
      filePath: text,
      metrics: { ...each.metrics, [`measure:${text}`]: each.metrics.lcp },
      consoleErrors: { baseline: [], candidate: [text] },
    }));
    const report = { ...run.report, meta, tests };
    const markdown = `${renderMarkdown(report, { title: text })}\n\n${renderProblemMarkdown(problem)}`;
    return [
      tagsIn(rendered(markdown)).filter((tag) => tag !== 'code'),
      elementsOf(renderJunit(report)).map((element) => Object.keys(element)),
    ];
  };
  const awkward = `${AWKWARD.join(' ')}\n\`\`\`\n<b>"'\x1b[31m\0\ud800\uffff`;
  expect(withText(awkward)).toEqual(withText('harmless'));
});
