// The timing comparison alone, for exploring. It gates nothing and leaves the latest report as it is.
import { createReadStream, statSync } from 'node:fs';
import { copyFile, mkdir } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { text } from 'node:stream/consumers';
import { type RunContext, runContext } from '../system/context.ts';
import { messageOf, usageError } from '../system/errors.ts';
import type { Report } from '../verdict/report-schema.ts';
import { runComparison } from './compare.ts';
import { planExploration } from './exploration.ts';
import type { CompareOptions } from './options.ts';
import { RUN_FILES } from './runs/run-folder.ts';

export type MeasureOptions = Pick<
  CompareOptions,
  | 'baseline'
  | 'candidate'
  | 'config'
  | 'pages'
  | 'viewports'
  | 'filter'
  | 'rounds'
  | 'quick'
  | 'ignoreHttpsErrors'
> & {
  /** A file for the samples, one JSON object a line. */
  save?: string;
};

export type Exploration = Report & { exploration: true; samplesFile: string };

export async function measure(
  { save, ...options }: MeasureOptions = {},
  given: Partial<RunContext> = {},
): Promise<Exploration> {
  const context = runContext(given);
  const comparison = await planExploration(options, context);
  const saved = save === undefined ? undefined : await checkedSaveFile(resolve(context.cwd, save));

  const report = await runComparison(comparison, context);
  const samples = join(report.meta.runDir, RUN_FILES.samples);
  if (saved) await copyFile(samples, saved);
  return { exploration: true, samplesFile: saved ?? samples, ...report };
}

/** Before the run, so that no samples are taken that cannot be saved. */
async function checkedSaveFile(file: string): Promise<string> {
  try {
    await mkdir(dirname(file), { recursive: true });
    const stats = statSync(file, { throwIfNoEntry: false });
    const start = stats ? await text(createReadStream(file, { end: 1000 })) : '';
    if (start && !/^\{.*"round":\d/.test(start))
      throw new Error('it holds something other than samples.');
    return file;
  } catch (error) {
    const message = `Samples cannot be saved to ${file}: ${messageOf(error)}`;
    throw usageError('BAD_SAVE_FILE', message, 'Give --save another file.');
  }
}
