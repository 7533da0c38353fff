import { readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { configSchema } from '../../src/config/schema.ts';
import { writeAgentFiles } from '../../src/setup/agent-files.ts';
import { packagePath, packageVersion } from '../../src/system/paths.ts';
import { runCli } from '../support/cli.ts';
import { folderWith } from '../support/folders.ts';

const read = (...path) => readFileSync(join(...path), 'utf8');
const ofPlugin = (...path) => read(packagePath('plugin'), ...path);
const frontMatter = (text) => parse(text.split('---\n')[1]);
const blocksOf = (text, language) =>
  [...text.matchAll(new RegExp(`\`\`\`${language}\\n(.*?)\`\`\``, 'gs'))].map(([, code]) => code);

describe('the plugin', () => {
  test("is in the marketplace, at the package's version, since users update only when it changes", () => {
    const [{ name, source }] = JSON.parse(
      read(packagePath('.claude-plugin/marketplace.json')),
    ).plugins;
    const manifest = JSON.parse(read(packagePath(source, '.claude-plugin/plugin.json')));
    expect(manifest).toMatchObject({ name, version: packageVersion() });
  });

  test('has skills named as their folders, and the four agents that the lab skill calls', () => {
    for (const name of readdirSync(packagePath('plugin/skills'))) {
      const { description, ...rest } = frontMatter(ofPlugin('skills', name, 'SKILL.md'));
      expect(rest.name).toBe(name);
      expect(description.length).toBeLessThan(1024);
    }
    const called = [...ofPlugin('skills/harness/SKILL.md').matchAll(/`cwv-harness:(\w+)`/g)];
    const agents = called.map(([, name]) => frontMatter(ofPlugin('agents', `${name}.md`)));
    expect(agents.map(({ name, model }) => `${name} ${model}`)).toEqual([
      'setup haiku',
      'script sonnet',
      'run haiku',
      'report haiku',
    ]);
  });

  test('shows configs that are valid, and a scenario that `assess` passes', async () => {
    const configs = ['SKILL.md', 'docker.md'].flatMap((name) =>
      blocksOf(ofPlugin('skills/cwv-servers', name), 'json'),
    );
    expect(configs.map((text) => configSchema.safeParse(JSON.parse(text)).success)).toEqual([
      true,
      true,
    ]);
    const [scenario] = blocksOf(ofPlugin('skills/cwv-discover/SKILL.md'), 'ts');
    const cwd = folderWith({ 'ab-tests/a.abtest.ts': scenario });
    expect((await runCli(['assess'], { cwd })).code).toBe(0);
  });
});

describe("init's files for agents", () => {
  const SKILL = '.claude/skills/cwv-optimise/SKILL.md';
  const install = (dir, force = false) => writeAgentFiles({ dir, force });
  const hasBlock = (dir, name) => read(dir, name).includes('cwv-harness:begin');

  test("are the plugin's skills, and a second run changes nothing", async () => {
    const dir = folderWith();
    await runCli(['init', '--no-agent-files'], { cwd: dir });
    expect(readdirSync(dir)).not.toContain('.claude');
    await runCli(['init'], { cwd: dir });
    expect(read(dir, SKILL)).toBe(ofPlugin('skills/cwv-optimise/SKILL.md'));
    expect(read(dir, 'AGENTS.md')).toContain(SKILL);
    expect(new Set((await install(dir)).map(({ action }) => action))).toEqual(new Set(['kept']));
  });

  test('replace an edited skill only when forced', async () => {
    const dir = folderWith({ [SKILL]: 'mine' });
    await install(dir);
    expect(read(dir, SKILL)).toBe('mine');
    await install(dir, true);
    expect(read(dir, SKILL)).toContain('Sharp edges');
  });

  test.each([
    [{ 'CLAUDE.md': 'Mine' }, ['CLAUDE.md']],
    [{ '.claude/CLAUDE.md': 'Mine' }, ['.claude/CLAUDE.md']],
    [{ 'CLAUDE.md': 'Mine', 'AGENTS.md': 'Mine' }, ['CLAUDE.md', 'AGENTS.md']],
    [{ 'CLAUDE.md': '@AGENTS.md\n', 'AGENTS.md': 'Mine' }, ['AGENTS.md']],
  ])('put the block where each agent reads it once: %o', async (files, wanted) => {
    const dir = folderWith(files);
    await install(dir);
    expect(Object.keys(files).filter((name) => hasBlock(dir, name))).toEqual(wanted);
  });

  test('write one block through a link', async () => {
    const dir = folderWith({ 'AGENTS.md': 'Mine\n' });
    symlinkSync('AGENTS.md', join(dir, 'CLAUDE.md'));
    await install(dir);
    expect(read(dir, 'AGENTS.md').match(/cwv-harness:begin/g)).toHaveLength(1);
  });

  test("keep every byte of the user's text, and renew only the block", async () => {
    const before = '\xef\xbb\xbf# Caf\xe9 $& rules\r\nLast line';
    const dir = folderWith({ 'AGENTS.md': Buffer.from(before, 'latin1') });
    const path = join(dir, 'AGENTS.md');
    await install(dir);
    const written = readFileSync(path, 'latin1');
    expect(written.startsWith(`${before}\r\n\r\n<!--`)).toBe(true);
    expect(written).not.toMatch(/[^\r]\n/);
    writeFileSync(path, `${written.replace('## Performance', 'Old')}After\r\n`, 'latin1');
    await install(dir);
    expect(readFileSync(path, 'latin1')).toBe(`${written}After\r\n`);
  });

  test.each([
    ['a lost mark', Buffer.from('<!-- cwv-harness:begin -->\nMine\n')],
    ['UTF-16', Buffer.from('\ufeffMine', 'utf16le')],
  ])('leave a file with %s alone, and say why', async (_, content) => {
    const dir = folderWith({ 'AGENTS.md': content });
    await expect(install(dir)).rejects.toMatchObject({ code: 'BAD_AGENT_FILE' });
    expect(readFileSync(join(dir, 'AGENTS.md'))).toEqual(content);
  });
});
