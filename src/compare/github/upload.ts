// What leaves the runner. Whoever can read a repository can download its artifacts.
import { copyFile, mkdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { RunContext } from '../../system/context.ts';
import type { Report } from '../../verdict/report-schema.ts';
import { writeHtmlReport } from '../runs/html-report.ts';
import { filesOfRun } from '../runs/result-files.ts';
import { readSettings } from '../runs/stored-run.ts';
import type { Inputs } from './job.ts';

/** We name what may go, so that a new kind of picture stays behind by default. */
const DATA_FILE = /\.jsonl?$/;

/** Copies a run to `dir`, as a run that `result` and `merge` can read. */
export async function stageUpload(
  report: Report,
  dir: string,
  choice: Inputs['pictures'],
  { onProgress }: Pick<RunContext, 'onProgress'>,
): Promise<void> {
  const { runDir } = report.meta;
  const pictures = choice === 'auto' ? !(await readSettings(runDir)).signedIn : choice === 'always';
  for (const file of await filesOfRun(runDir)) {
    if (!pictures && !DATA_FILE.test(file)) continue;
    await mkdir(dirname(join(dir, file)), { recursive: true });
    await copyFile(join(runDir, file), join(dir, file));
  }
  if (pictures) return;
  await writeHtmlReport(dir, report, { pictures });
  if (choice === 'auto') {
    const message = 'The pages were signed in, so no picture is uploaded. See `pictures: always`.';
    onProgress({ kind: 'note', message });
  }
}
