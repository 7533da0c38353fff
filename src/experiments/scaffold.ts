// The files in harness/ that people write in. None is ever overwritten.
import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { loadProject, type Project } from '../config/load.ts';
import type { UserConfig } from '../config/schema.ts';
import type { RunContext } from '../system/context.ts';
import { usageError } from '../system/errors.ts';
import { readText } from '../system/files.ts';
import { packagePath } from '../system/paths.ts';
import type { FileChange } from '../verdict/setup.ts';
import type { Split } from './held-out.ts';
import { NOTHING_HELD_OUT, splitPages } from './split.ts';

export interface ProjectOptions {
  /** A config, or its file's path. */
  config?: string | UserConfig;
}

/** npm leaves files named .gitignore out of a package, so the templates have no dot. */
const GIT_FILES = {
  '.gitattributes': 'gitattributes',
  'experiments/.gitattributes': 'experiments-gitattributes',
  'experiments/.gitignore': 'experiments-gitignore',
};
const PAGES_TO_READ = ['FOUNDING.md', 'PROTOCOL.md', 'CLAUDE.md'];
const MAX_SLUG = 60;

async function fromTemplate(
  { root }: Project,
  name: string,
  template: string,
  fill = (text: string) => text,
): Promise<FileChange> {
  const path = `harness/${name}`;
  await mkdir(dirname(join(root, path)), { recursive: true });
  const text = fill(await readText(packagePath('templates', 'harness', template)));
  try {
    await writeFile(join(root, path), text, { flag: 'wx' });
    return { path, action: 'created' };
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'EEXIST') return { path, action: 'kept' };
    throw error;
  }
}

/** Ledgers merge by union, raw files keep their bytes, and bulky reports stay out of git. */
export function writeGitFiles(project: Project): Promise<FileChange[]> {
  return Promise.all(
    Object.entries(GIT_FILES).map(([name, template]) => fromTemplate(project, name, template)),
  );
}

/** The part of `init` for experiments. It can be run again: it only adds what is missing. */
export async function initHarness(
  project: Project,
): Promise<{ files: FileChange[]; split: Split; notes: string[] }> {
  const files = [
    ...(await Promise.all(PAGES_TO_READ.map((name) => fromTemplate(project, name, name)))),
    ...(await writeGitFiles(project)),
  ];
  const split = await splitPages(project);
  const notes = [
    split.heldOut.length > 0
      ? `Held out for verdicts, and closed to exploring: ${split.heldOut.join(', ')}.`
      : NOTHING_HELD_OUT,
    'A verdict from real users needs weeks of field data from before the change. Set `field` in the config and run `cwv-harness schedule install` now.',
  ];
  return { files, split, notes };
}

/** `Inline critical CSS` and `inline_critical_css` are both `inline-critical-css`. */
export function slugOf(typed: string): string {
  const slug = typed
    .trim()
    .toLowerCase()
    .replace(/[\s_-]+/g, '-');
  if (/^[a-z0-9]+(-[a-z0-9]+)*$/.test(slug) && slug.length <= MAX_SLUG) return slug;
  throw usageError(
    'BAD_NAME',
    `"${typed}" cannot be a name.`,
    `Use at most ${MAX_SLUG} letters, digits and hyphens, such as inline-critical-css.`,
  );
}

/** Starts a GO/NO-GO analysis. It is exploration: nothing is measured or counted. */
export async function screen(
  options: ProjectOptions & { name: string },
  { cwd }: RunContext,
): Promise<{ schemaVersion: 1; file: string }> {
  const slug = slugOf(options.name);
  const project = await loadProject(cwd, options.config);
  const { path, action } = await fromTemplate(
    project,
    `analysis/${slug}.md`,
    'analysis.md',
    (text) => text.replaceAll('{name}', slug),
  );
  if (action === 'created') return { schemaVersion: 1, file: join(project.root, path) };
  throw usageError(
    'NAME_IN_USE',
    `${path} is there already.`,
    'Go on in it, or choose another name.',
  );
}
