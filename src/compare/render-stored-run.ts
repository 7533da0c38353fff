// `report`: a stored run's HTML, written again from the verdict that the run itself reached.
import { existsSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { loadProject } from '../config/load.ts';
import type { RunContext } from '../system/context.ts';
import { messageOf, usageError } from '../system/errors.ts';
import { readText, writeAtomically } from '../system/files.ts';
import { REPORT_VERSION, type Report, reportSchema } from '../verdict/report-schema.ts';
import { renderHtmlReport, writeHtmlReport } from './html-report.ts';
import { RUN_FILES } from './run-folder.ts';
import { findRun, judgeStoredRun } from './stored-run.ts';

export interface RenderOptions {
  /** A run's folder, or an output folder, for its latest run. */
  dir?: string;
  pictures?: boolean;
  /** A file to write instead of the run's own reports. */
  out?: string;
}

export async function renderStoredRun(
  { dir, pictures, out }: RenderOptions,
  { cwd }: RunContext,
): Promise<{ report: Report; files: string[] }> {
  const given = dir ? resolve(cwd, dir) : join((await loadProject(cwd)).root, 'compare-results');
  const run = await findRun(/report\.(json|html)$/.test(given) ? dirname(given) : given);
  const report = await verdictOf(run);
  if (out) {
    const file = resolve(cwd, out);
    await writeOwnFile(file, (await renderHtmlReport(run, report, { pictures })).whole);
    return { report, files: [file] };
  }
  const files = await writeHtmlReport(run, report, { pictures });
  // The copy at the top of the output folder must not keep pictures that the run's has lost.
  if ((await findRun(dirname(run)).catch(() => null)) !== run) return { report, files };
  const top = join(dirname(run), RUN_FILES.html);
  await writeOwnFile(top, await readText(join(run, RUN_FILES.html)));
  return { report, files: [top, ...files.slice(1)] };
}

/** A run that was killed has no `report.json`, and is judged on the samples that it left. */
async function verdictOf(run: string): Promise<Report> {
  const file = join(run, RUN_FILES.report);
  if (!existsSync(file)) return judgeStoredRun(run);
  try {
    return reportSchema.parse(JSON.parse(await readText(file)));
  } catch {
    throw usageError(
      'UNKNOWN_FORMAT_VERSION',
      `${file} is damaged, or of a later format than ${REPORT_VERSION}.`,
      'Open it with the release of cwv-harness that wrote it, or remove it to judge the samples again.',
    );
  }
}

async function writeOwnFile(file: string, page: string): Promise<void> {
  const nextStep = 'Name another file with --out.';
  if (existsSync(file) && !(await readText(file).catch(() => '')).includes('Made by cwv-harness')) {
    throw usageError(
      'OUT_IN_USE',
      `${file} is no report of ours, and would be overwritten.`,
      nextStep,
    );
  }
  try {
    await mkdir(dirname(file), { recursive: true });
    await writeAtomically(file, page);
  } catch (error) {
    throw usageError(
      'OUT_NOT_WRITABLE',
      `${file} cannot be written: ${messageOf(error)}`,
      nextStep,
    );
  }
}
