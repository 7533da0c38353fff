// A stored run's verdict, as the run itself reached it.
import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { projectRootOf } from '../../config/load.ts';
import { type RunContext, runContext } from '../../system/context.ts';
import { usageError } from '../../system/errors.ts';
import { readText } from '../../system/files.ts';
import { REPORT_VERSION, type Report, reportSchema } from '../../verdict/report-schema.ts';
import { RUN_FILES } from './run-folder.ts';
import { findRun, judgeStoredRun } from './stored-run.ts';

/** `dir` is a run's folder, an output folder (for its latest run), or a report in either. */
export async function readResult(
  { dir }: { dir?: string } = {},
  given: Partial<RunContext> = {},
): Promise<Report> {
  const path = outFolderOf(dir, runContext(given).cwd);
  const runDir = await findRun(/report\.(json|html)$/.test(path) ? dirname(path) : path);
  // A run that was killed has no report, and is judged on the samples that it left.
  if (!existsSync(join(runDir, RUN_FILES.report))) return judgeStoredRun(runDir);
  const report = await readStoredReport(runDir);
  // The folder may have come from another machine.
  return { ...report, meta: { ...report.meta, runDir } };
}

export function outFolderOf(dir: string | undefined, cwd: string): string {
  return dir ? resolve(cwd, dir) : join(projectRootOf(cwd), 'compare-results');
}

export async function readStoredReport(runDir: string): Promise<Report> {
  const file = join(runDir, RUN_FILES.report);
  try {
    return reportSchema.parse(JSON.parse(await readText(file)));
  } catch {
    throw usageError(
      'UNKNOWN_FORMAT_VERSION',
      `${file} is damaged, or of a later format than ${REPORT_VERSION}.`,
      'Open it with the release of cwv-harness that wrote it, or a later one.',
    );
  }
}
