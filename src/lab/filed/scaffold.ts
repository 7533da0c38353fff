// `lab new` and `lab add`.
import { existsSync } from 'node:fs';
import { cp, mkdir, writeFile } from 'node:fs/promises';
import { extname, join, resolve } from 'node:path';
import { inertLine } from '../../report/terminal-text.ts';
import type { RunContext } from '../../system/context.ts';
import { usageError } from '../../system/errors.ts';
import type { LabMode } from '../../verdict/variants/result.ts';
import { MOST_VARIANTS, requireWithin } from '../limits.ts';
import { scanCases } from './cases.ts';
import {
  findLab,
  fromTemplate,
  LABS_DIR,
  type LabLocation,
  slugOf,
  trace,
  utcNow,
  variantNames,
} from './folder.ts';
import { rulesOf } from './hypothesis.ts';
import { readRecord } from './record.ts';
import { SCRIPT } from './variant-files.ts';

export interface NewLabOptions {
  slug: string;
  dir?: string;
  question?: string;
  mode?: LabMode;
  criteria?: string[];
  /** A case file, which is copied into the lab. */
  cases?: string;
  /** A variant is made of each. Without any, the scripts are left for the user to write. */
  commands?: string[];
}

export interface AddVariantOptions extends LabLocation {
  title?: string;
  command?: string;
  /** A variant whose artifact folder to start from. */
  from?: string;
}

export interface Scaffolded {
  path: string;
  /** The variants that were made, with their scripts' paths. */
  variants: { name: string; script: string }[];
}

const LONGEST_SLUG = 60;

export async function newLab(options: NewLabOptions, context: RunContext): Promise<Scaffolded> {
  const { mode = 'parallel', criteria = [], commands = [] } = options;
  const slug = slugOf(options.slug);
  requireWithin('The number of letters and digits in the slug', slug.length, 1, LONGEST_SLUG);
  requireWithin('The number of variants', commands.length, 0, MOST_VARIANTS);
  rulesOf({ criteria, higher: [], lower: [] });
  const caseFile = options.cases && resolve(context.cwd, options.cases);
  if (caseFile) await scanCases(caseFile);

  const stamp = utcNow().replace(/[-:Z]/g, '').replace('T', '-');
  const stem = resolve(context.cwd, options.dir ?? LABS_DIR, `${slug}-${stamp}`);
  let path = stem;
  for (let copy = 2; existsSync(path); copy++) path = `${stem}-${copy}`;
  await mkdir(path, { recursive: true });
  const cases = caseFile ? `cases${extname(caseFile)}` : '';
  if (caseFile) await cp(caseFile, join(path, cases), { dereference: true });

  const values = {
    slug,
    mode,
    date: utcNow(),
    question: inertLine(options.question ?? options.slug),
    criteria: criteria.map((text) => `\n  - ${text.trim().replace(/\s+/g, ' ')}`).join(''),
    cases,
  };
  for (const file of ['INTENT.md', 'hypothesis.md', 'STATUS.md']) {
    await writeFile(join(path, file), await fromTemplate(path, file, values));
  }
  await writeFile(join(path, '.gitignore'), '# Transcripts can hold keys.\n/v*/runs/\n');
  trace(path, `Lab created in ${mode} mode.`);

  const variants = [];
  for (let index = 0; index < (commands.length || (mode === 'parallel' ? 2 : 1)); index++) {
    variants.push(await writeVariant(path, `v${index + 1}`, { command: commands[index] }));
  }
  return { path, variants };
}

export async function addVariant(
  options: AddVariantOptions,
  context: RunContext,
): Promise<Scaffolded> {
  const path = findLab(options, context.cwd);
  const names = variantNames(path);
  if (
    options.from &&
    !(names.includes(options.from) && existsSync(join(path, options.from, SCRIPT)))
  ) {
    throw usageError(
      'UNKNOWN_VARIANT',
      `This lab has no variant ${options.from} with a script to copy.`,
      `Choose from: ${names.join(', ')}.`,
    );
  }
  // The name of a variant that was measured and then deleted is not given out again.
  const measured = (await readRecord(path)).trials.flatMap(({ judged }) => Object.keys(judged));
  const highest = Math.max(0, ...[...names, ...measured].map((name) => Number(name.slice(1))));
  return { path, variants: [await writeVariant(path, `v${highest + 1}`, options)] };
}

async function writeVariant(lab: string, name: string, options: AddVariantOptions) {
  const { from, command = '' } = options;
  const title = inertLine(options.title ?? (/^.{1,80}$/.test(command) ? command : ''));
  const values = { variant: name, title, command, date: utcNow() };
  const script = join(lab, name, SCRIPT);
  await mkdir(join(lab, name, 'artifact'), { recursive: true });
  if (from)
    await cp(join(lab, from, 'artifact'), join(lab, name, 'artifact'), {
      recursive: true,
      dereference: true,
    });
  if (!from || command) {
    await writeFile(script, await fromTemplate(lab, 'run.sh', values), { mode: 0o755 });
  }
  await writeFile(join(lab, name, 'README.md'), await fromTemplate(lab, 'README.md', values));
  trace(lab, `${name} added${from ? ` as a copy of ${from}` : ''}.`);
  return { name, script };
}
