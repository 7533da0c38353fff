// Where runs are kept. The output folder may be the user's own, so we touch only what we wrote.
import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, readdir, rm, rmdir, writeFile } from 'node:fs/promises';
import { join, relative } from 'node:path';
import { messageOf, usageError } from '../../system/errors.ts';
import { readText, writeAtomically, writeJson } from '../../system/files.ts';

const RUNS_KEPT = 20;
const RUN_NAME = /^\d{4}-\d\d-\d\dT\d\d-\d\d-\d\d-\w{6}$/;
/** Lists what a run wrote. Nothing else in its folder is ever deleted. */
const MANIFEST = '.files.json';

export const RUN_FILES = {
  settings: 'settings.json',
  samples: 'samples.jsonl',
  ending: 'ending.json',
  report: 'report.json',
  html: 'report.html',
} as const;

/** Refuses an output folder in which we would overwrite a file of the user's. */
export async function checkOutFolder(out: string): Promise<void> {
  const signatures = { [RUN_FILES.report]: '"harnessVersion"', [RUN_FILES.html]: 'cwv-harness' };
  for (const [name, signature] of Object.entries(signatures)) {
    const file = join(out, name);
    if (existsSync(file) && !(await readText(file).catch(() => '')).includes(signature)) {
      const message = `${file} was not written by cwv-harness, and would be overwritten.`;
      throw usageError('OUT_IN_USE', message, 'Move it, or choose another folder with --out.');
    }
  }
}

export async function newRunFolder(out: string): Promise<string> {
  try {
    // Results must not show in `git status`, nor reach a snapshot of the working tree.
    if (await mkdir(out, { recursive: true })) await writeFile(join(out, '.gitignore'), '*\n');
    const time = new Date().toISOString().slice(0, 19).replaceAll(':', '-');
    const dir = await mkdtemp(join(out, `${time}-`));
    await writeFile(join(dir, RUN_FILES.samples), '');
    return dir;
  } catch (error) {
    const message = `Results cannot be written to ${out}: ${messageOf(error)}`;
    throw usageError('OUT_NOT_WRITABLE', message, 'Choose another folder with --out.');
  }
}

/** Notes what the run wrote, and copies its reports to the top of the output folder. */
export async function publishRun(out: string, dir: string): Promise<void> {
  await writeJson(join(dir, MANIFEST), await readdir(dir, { recursive: true }));
  for (const name of [RUN_FILES.report, RUN_FILES.html].filter((each) =>
    existsSync(join(dir, each)),
  )) {
    await writeAtomically(join(out, name), await readText(join(dir, name)));
  }
}

export async function pruneOldRuns(out: string): Promise<void> {
  const runs = (await readdir(out)).filter((name) => RUN_NAME.test(name)).sort();
  const finished = runs
    .map((name) => join(out, name))
    .filter((dir) => existsSync(join(dir, MANIFEST)));
  for (const dir of finished.slice(0, -RUNS_KEPT)) {
    const written: string[] = JSON.parse(await readText(join(dir, MANIFEST)).catch(() => '[]'));
    const paths = [MANIFEST, ...written, '.'].map((name) => join(dir, name));
    // Longest first, so that each folder is empty when its turn comes, unless the user added to it.
    for (const path of paths.sort((a, b) => b.length - a.length)) {
      if (!relative(dir, path).startsWith('..'))
        await rm(path).catch(() => rmdir(path).catch(() => {}));
    }
  }
}
