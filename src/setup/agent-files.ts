// The part of `init` for coding agents: the plugin's own skills, and a block in their instructions.
import { existsSync } from 'node:fs';
import { mkdir, readdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { usageError } from '../system/errors.ts';
import { readText } from '../system/files.ts';
import { packagePath } from '../system/paths.ts';
import type { FileChange } from '../verdict/setup.ts';
import { writeUnlessThere } from './init/steps.ts';

/** The lab's skill needs the plugin's agents, so it comes only with the plugin. */
const SKILLS = ['cwv-optimise', 'cwv-servers', 'cwv-discover', 'cwv-assess'];

const [BEGIN, END] = ['<!-- cwv-harness:begin -->', '<!-- cwv-harness:end -->'];
const BLOCK = `${BEGIN}

## Performance

Check any change that could affect speed with \`npx --no-install cwv-harness compare\`, or its MCP tool.
Exit 1 is a failing verdict; 2 and 3 mean that nothing was measured. Claim a gain only on a \`better\`
verdict, with its interval. After a failure, change the code: never rerun, or loosen the config, to get
a pass. The playbook is \`.claude/skills/cwv-optimise/SKILL.md\`.

${END}`;

export async function writeAgentFiles({ dir, force }: { dir: string; force: boolean }) {
  const changes: FileChange[] = [];
  for (const skill of SKILLS) {
    const [from, to] = [packagePath('plugin', 'skills', skill), join(dir, '.claude/skills', skill)];
    await mkdir(to, { recursive: true });
    for (const name of await readdir(from)) {
      changes.push(await writeUnlessThere(join(to, name), await readText(join(from, name)), force));
    }
  }
  for (const path of await instructionFiles(dir)) changes.push(await writeBlock(path));
  return changes;
}

/** Where there is a CLAUDE.md, Claude Code reads AGENTS.md only if that file imports it. */
async function instructionFiles(dir: string): Promise<string[]> {
  const agents = join(dir, 'AGENTS.md');
  const claude = [join(dir, 'CLAUDE.md'), join(dir, '.claude/CLAUDE.md')].find(existsSync);
  if (!claude || /(^|\s)@(\.\.?\/)?AGENTS\.md\b/.test(await readText(claude))) return [agents];
  return existsSync(agents) ? [agents, claude] : [claude];
}

async function writeBlock(path: string): Promise<FileChange> {
  const exists = existsSync(path);
  // Latin-1 gives back every byte as it was, whatever the user's encoding. Our block is ASCII.
  const text = exists ? await readFile(path, 'latin1') : '';
  const updated = withBlock(text, path);
  if (updated === text) return { path, action: 'kept' };
  await writeFile(path, updated, 'latin1');
  return { path, action: exists ? 'updated' : 'created' };
}

function withBlock(text: string, path: string): string {
  const refuse = (cause: string, remedy: string) =>
    usageError(
      'BAD_AGENT_FILE',
      `${path} ${cause}`,
      `${remedy}, then run \`cwv-harness init\` again.`,
    );
  if (text.includes('\0')) throw refuse('is not UTF-8.', 'Save it as UTF-8');
  const lineEnd = text.includes('\r\n') ? '\r\n' : '\n';
  const block = BLOCK.replaceAll('\n', lineEnd);
  const marks = [...text.matchAll(new RegExp(`(${BEGIN}|${END})(?=[ \\t]*$)`, 'gm'))];
  const [first, second] = marks;
  if (!first) {
    const gap = text === '' ? 0 : text.endsWith('\n') ? 1 : 2;
    return text + lineEnd.repeat(gap) + block + lineEnd;
  }
  if (marks.length !== 2 || first[0] !== BEGIN || second?.[0] !== END) {
    throw refuse(`needs one ${BEGIN} and then one ${END}.`, 'Mend or delete these marks');
  }
  return text.slice(0, first.index) + block + text.slice(second.index + END.length);
}
