import { expect, test } from 'vitest';
import { assessFiles } from '../../src/scenarios/assess/assess-files.ts';
import { runCli } from '../support/cli.ts';
import { folderWith } from '../support/folders.ts';

const FILE = 'ab-tests/a.abtest.ts';
const scenario = (steps, options = '{}', name = 'A') =>
  `abTest('${name}', ${options}, async ({ page, annotate, side, viewport }: StepTools) => {\nannotate('${name}');\n${steps}\n});\n`;
const findingsIn = (text, more) =>
  assessFiles(folderWith({ [FILE]: text, ...more }), [FILE]).findings;
const rulesIn = (text) => findingsIn(text).map(({ rule }) => rule);

test.each([
  ['swallowed-error', 'try { await page.click("a"); } catch (error) { console.log(error); }'],
  ['swallowed-error', 'await page.click("a").catch(() => {});'],
  ['swallowed-error', 'await page.click("a").then(done, ignore);'],
  ['swallowed-error', 'await Promise.allSettled([page.click("a")]);'],
  ['loop', 'for (const row of await page.locator("tr").all()) await row.click();'],
  ['loop', 'await Promise.all(rows.map((row) => row.click()));'],
  ['branch', 'if (await page.isVisible("a")) await page.click("a");'],
  ['branch', 'const n = await page.locator("a").count(); const none = n === 0; if (none) return;'],
  ['branch', '(await page.isVisible("a")) && (await page.click("a"));'],
  ['branch', 'await page.click(side === "baseline" ? "a" : "b");'],
  ['branch', 'if (page.url().includes("login")) return;'],
  ['fixed-sleep', 'await page.waitForTimeout(500);'],
  ['fixed-sleep', 'await new Promise((resolve) => setTimeout(resolve, 500));'],
  ['unstable-input', 'await page.fill("input", String(Math.random()));'],
  ['unstable-input', 'await page.fill("input", "a" + Date.now());'],
  ['unstable-input', 'await page.fill("input", new Date().toISOString());'],
  ['missing-await', 'page.click("a");'],
])('%s: %s', (rule, steps) => {
  expect(findingsIn(scenario(steps))).toMatchObject([{ rule, line: 3, scenario: 'A' }]);
});

test.each([
  '// page.waitForTimeout(1); for (;;) {}\nawait page.fill("a", "try { Math.random() } catch {}");',
  'try { await page.click("a"); } catch (cause) { throw new Error("No link", { cause }); }',
  'if ((await page.locator("li").count()) !== 3) throw new Error("Not three");',
  'if (viewport.mobile) await page.click("#menu");',
  'await page.fill("a", new Date("2020-01-01").toISOString());',
  'await page.fill("a", ["x", "y"].map((each) => each.toUpperCase()).join());',
  'await page.evaluate(() => { for (const each of document.links) each.click(); });',
  '// cwv-assess-ignore fixed-sleep: the toast has no end to wait for\nawait page\n.waitForTimeout(1);',
])('nothing is wrong with: %s', (steps) => {
  expect(rulesIn(scenario(steps))).toEqual([]);
});

test('a comment silences only the rule it names, and only with a reason', () => {
  for (const comment of ['fixed-sleep', 'loop: it is fine']) {
    const steps = `await page.waitForTimeout(1); // cwv-assess-ignore ${comment}`;
    expect(rulesIn(scenario(steps))).toEqual(['fixed-sleep']);
  }
});

test('a step before the first annotation is found, under any name for abTest', () => {
  const text = `import { abTest as check } from 'cwv-harness';
    check('A', {}, async (tools) => { await tools.page.click('a'); tools.annotate('late'); });`;
  expect(rulesIn(text)).toEqual(['unannotated-step']);
});

test('helpers are followed into other files, and reported once, where they are', () => {
  const text = `import { close } from './help.js';\n${scenario('await close(page);')}${scenario('await close(page, 2);', '{}', 'B')}`;
  const help = `export const unused = () => Math.random();\nexport async function close(page) {\nawait page.click('x').catch(() => close);\n}`;
  expect(findingsIn(text, { 'ab-tests/help.ts': help })).toMatchObject([
    { rule: 'swallowed-error', filePath: 'ab-tests/help.ts', line: 3 },
  ]);
});

test('declaring scenarios in a loop, and branching in a hook, are fine', () => {
  const hook = '{ startingPath, reset: async () => { if (await isDirty()) await wipe(); } }';
  expect(
    rulesIn(`for (const startingPath of ['/a', '/b']) abTest(startingPath, ${hook});`),
  ).toEqual([]);
});

test.each([
  ["{ selectors: ['head'] }", ['empty-capture']],
  ["{ masks: ['body'] }", ['empty-capture']],
  ["{ selectors: ['#cart'], masks: ['#cart'] }", ['empty-capture']],
  ["{ selectors: ['#cart'], masks: ['#cart time'] }", []],
])('the capture %s', (visreg, rules) => {
  expect(rulesIn(`abTest('A', { options: { visreg: ${visreg} } });`)).toEqual(rules);
});

test('duplicates are found whatever their layout and annotations', () => {
  const first = scenario('await page.click("a");');
  expect(rulesIn(first + scenario("await page\n.click('a')", '{ }', 'B'))).toEqual(['duplicate']);
  expect(rulesIn(first + scenario('await page.click("b");'))).toEqual(['duplicate']);
  expect(rulesIn(first + scenario('await page.click("b");', '{}', 'B'))).toEqual([]);
  expect(
    rulesIn(first + scenario('await page.click("a");', '{ startingPath: "/b" }', 'B')),
  ).toEqual([]);
});

test('a syntax error names its file and line', () => {
  expect(() => findingsIn('\nabTest(')).toThrow(/a\.abtest\.ts cannot be read.*\(2:/);
});

test('the command fails on a finding, and refuses a project with no scenarios', async () => {
  const cwd = folderWith({
    [FILE]: `\ufeff${scenario('await page.waitForTimeout(1);').replaceAll('\n', '\r\n')}`,
  });
  const [found, empty] = await Promise.all([runCli(['assess'], { cwd }), runCli(['assess'])]);
  expect([found.code, empty.code]).toEqual([1, 2]);
  expect(found.stdout).toContain(`${FILE}:3  fixed-sleep`);
});
