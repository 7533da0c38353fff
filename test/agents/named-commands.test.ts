// What the manual, the templates and the skills tell people to type must exist.
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { buildProgram } from '../../src/cli/program.ts';
import { packagePath } from '../../src/system/paths.ts';

const program = await buildProgram();
const below = (command) => [command, ...command.commands.flatMap(below)];
const nameOf = (command) => (command.parent ? `${nameOf(command.parent)} ${command.name()}` : '');
const flagsOf = (command) => ['--help', ...command.options.map(({ long }) => long)];
const childOf = (command, word) => command.commands.find((each) => each.name() === word);
const ALL_FLAGS = new Set(below(program).flatMap(flagsOf));

/** Of npx and Docker Compose, in sentences that name the program elsewhere. */
const NOT_OURS = ['--no-install', 'run --rm'];

/** What is wrong with the words after `cwv-harness`. */
function faultsOfCall(call) {
  const words = call
    .replace(/(['"]).*?\1/g, 'TEXT')
    .split(/ {2,}| [#|>&]|[;)`]/)[0]
    .trim()
    .split(/\s+/);
  let command = program;
  while (command.commands.length > 0 && /^[a-z][\w-]*$/.test(words[0] ?? '')) {
    const word = words.shift();
    command = childOf(command, word);
    if (!command) return [`no command "${word}"`];
  }
  // What follows the side is the user's own command.
  if (nameOf(command) === ' servers run') return [];
  return words
    .map((word) => /^\[?(--[a-z][\w-]*)/.exec(word)?.[1])
    .filter((flag) => flag && !flagsOf(command).includes(flag))
    .map((flag) => `no flag ${flag} on${nameOf(command)}`);
}

/** `compare --quick` and `--quick` are ours too, though they leave out the program's name. */
function faultsOfSpan(span) {
  if (NOT_OURS.includes(span)) return [];
  const [first] = span.split(' ');
  if (childOf(program, first) && (/ \[?--/.test(span) || childOf(program, first).commands.length))
    return faultsOfCall(span);
  const flag = /^--[a-z][\w-]*/.exec(span)?.[0];
  return flag && !ALL_FLAGS.has(flag) ? [`no flag ${flag}`] : [];
}

function faultsIn(text, isMarkdown = true) {
  const fences = /^ *```.*\n([\s\S]*?)^ *```/gm;
  const blocks = isMarkdown ? [...text.matchAll(fences)].map(([, code]) => code) : [text];
  const spans = [...text.replace(fences, '').matchAll(/`([^`]+)`/g)].map(([, code]) =>
    code.replace(/\s*\n\s*/g, ' '),
  );
  const lines = blocks.flatMap((block) => block.replace(/\s*\\\n\s*/g, ' ').split('\n'));
  const start =
    /(?:^\s*(?:[-$] )?|run: |&& |(?:npx|exec|dlx) (?:--?\S* )*)cwv-harness(?:@\S+)? (.*)/;
  const calls = [...lines, ...spans].flatMap((code) => start.exec(code)?.[1] ?? []);
  return [...calls.flatMap(faultsOfCall), ...spans.flatMap(faultsOfSpan)];
}

test('the check finds commands and flags that do not exist', () => {
  const text = [
    '`cwv-harness compere`, `lab run --agian v2`, `--quik`, `servers restart`, `git log --oneline`',
    '```sh\nnpx --no-install cwv-harness doctor --quick\ncwv-harness compare --quick # --fine\n```',
  ];
  expect(faultsIn(text.join('\n')).toSorted()).toEqual([
    'no command "compere"',
    'no command "restart"',
    'no flag --agian on lab run',
    'no flag --quick on doctor',
    'no flag --quik',
  ]);
});

const files = readdirSync(packagePath())
  .filter((name) => ['README.md', 'docs', 'templates', 'plugin', 'examples'].includes(name))
  .flatMap((name) =>
    statSync(packagePath(name)).isFile()
      ? name
      : readdirSync(packagePath(name), { recursive: true }).map((file) => join(name, file)),
  )
  .filter((file) => /\.(md|ya?ml|template)$/.test(file));

test.each(files)('%s names only commands and flags that exist', (file) => {
  expect(faultsIn(readFileSync(packagePath(file), 'utf8'), file.endsWith('.md'))).toEqual([]);
});

describe.each(
  below(program)
    .filter(({ commands }) => commands.length === 0)
    .map((command) => [nameOf(command).trim(), command]),
)('%s', (name, command) => {
  test('has --json, and help with examples that it accepts', () => {
    let help = '';
    command.configureOutput({ writeOut: (text) => (help += text) }).outputHelp();
    const examples = [...help.matchAll(/^ {2}cwv-harness (.*)/gm)].map(([, call]) => call);
    expect(flagsOf(command)).toContain('--json');
    expect(help).toMatch(new RegExp(`\\nExamples?:\\n {2}cwv-harness ${name}\\b`));
    expect(examples.flatMap(faultsOfCall)).toEqual([]);
  });
});
