// Where a lab's files are.
import { appendFileSync, existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { inertLine } from '../../report/terminal-text.ts';
import { usageError } from '../../system/errors.ts';
import { readText } from '../../system/files.ts';
import { packagePath } from '../../system/paths.ts';

export const LABS_DIR = 'harness-lab';

export interface LabLocation {
  /** A lab's folder or its slug. The default is the newest lab. */
  lab?: string;
  /** The folder that holds the labs. */
  dir?: string;
}

const STAMP = /-(\d{8}-\d{6})(-\d+)?$/;

const isLab = (path: string) => existsSync(join(path, 'hypothesis.md'));

export function findLab({ lab, dir }: LabLocation, cwd: string): string {
  const parent = resolve(cwd, dir ?? LABS_DIR);
  const named = lab ? [resolve(cwd, lab), resolve(parent, lab)] : [parent, ...(dir ? [] : [cwd])];
  const stampOf = (name: string) => STAMP.exec(name)?.[0] ?? '';
  const filed = (existsSync(parent) && statSync(parent).isDirectory() ? readdirSync(parent) : [])
    .filter((name) => name !== 'templates' && (!lab || name.replace(STAMP, '') === slugOf(lab)))
    .sort((a, b) => stampOf(b).localeCompare(stampOf(a)))
    .map((name) => join(parent, name));
  const found = [...named, ...filed].find(isLab);
  if (found) return found;
  throw usageError(
    'NO_LAB',
    `There is no lab ${lab ? `"${lab}" ` : ''}in ${parent}.`,
    "Give the lab's folder, or start one with: cwv-harness lab new SLUG",
  );
}

export function slugOf(text: string): string {
  return (text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []).join('-');
}

/** v1, v2... in order. */
export function variantNames(lab: string): string[] {
  return readdirSync(lab)
    .filter((name) => /^v[1-9]\d*$/.test(name))
    .sort((a, b) => Number(a.slice(1)) - Number(b.slice(1)));
}

export const transcriptPath = (lab: string, variant: string) =>
  join(lab, variant, 'runs', 'transcript.log');

export const outputPath = (lab: string, variant: string) => join(lab, variant, 'runs', 'output');

export async function readIfThere(path: string): Promise<string> {
  return existsSync(path) ? (await readText(path)).replace(/\r\n?/g, '\n') : '';
}

export const headingOf = (markdown: string) => /^#+ +(.*)$/m.exec(markdown)?.[1]?.trim() ?? '';

export const utcNow = () => new Date().toISOString().replace(/\.\d+/, '');

/** Adds a line to STATUS.md, which is never rewritten. */
export function trace(lab: string, message: string): void {
  const path = join(lab, 'STATUS.md');
  const isMidLine = existsSync(path) && /[^\n]$/.test(readFileSync(path, 'utf8'));
  appendFileSync(path, `${isMidLine ? '\n' : ''}- ${utcNow()} ${inertLine(message)}\n`);
}

/** Fills in each `{{name}}`. A template beside the labs, in `templates/`, overrides ours. */
export async function fromTemplate(lab: string, file: string, values: Record<string, string>) {
  const own = join(dirname(lab), 'templates', file);
  const template = await readIfThere(existsSync(own) ? own : packagePath('templates', 'lab', file));
  return template.replace(/\{\{ *(\w+) *\}\}/g, (whole, name) =>
    Object.hasOwn(values, name) ? String(values[name]) : whole,
  );
}
