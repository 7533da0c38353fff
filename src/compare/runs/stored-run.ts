// From a run's files to its report, with no browser. A live run gets its verdict this way too.
import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { LoadDetail } from '../../browser/load-detail.ts';
import { indexSamples } from '../../sampling/sample-file.ts';
import { usageError } from '../../system/errors.ts';
import { readText } from '../../system/files.ts';
import type { Report } from '../../verdict/report-schema.ts';
import { judgeRun, type RunEnding } from '../../verdict/run.ts';
import { RUN_SETTINGS_VERSION, type RunSettings } from '../../verdict/run-settings.ts';
import { judgeTest } from '../../verdict/test.ts';
import { readChecks } from '../checks.ts';
import { RUN_FILES } from './run-folder.ts';

const readJson = async <T>(...path: string[]): Promise<T> =>
  JSON.parse(await readText(join(...path)));

/** `dir` itself if it is a run's folder, or else the latest run of the output folder `dir`. */
export async function findRun(dir: string): Promise<string> {
  if (existsSync(join(dir, RUN_FILES.settings))) return dir;
  const latest = await readJson<Report>(dir, RUN_FILES.report).catch(() => null);
  const run = join(dir, basename((latest?.meta?.runDir ?? '').replaceAll('\\', '/')));
  if (existsSync(join(run, RUN_FILES.settings))) return run;
  const nextStep = 'Give the folder that `cwv-harness compare` wrote, or run it first.';
  throw usageError('NO_SUCH_RUN', `There is no stored run in ${dir}.`, nextStep);
}

export async function readSettings(dir: string): Promise<RunSettings> {
  const settings = await readJson<RunSettings>(dir, RUN_FILES.settings).catch(() => null);
  if (settings?.version === RUN_SETTINGS_VERSION) return settings;
  throw usageError(
    'UNKNOWN_FORMAT_VERSION',
    `${join(dir, RUN_FILES.settings)} is damaged, or of a later format than ${RUN_SETTINGS_VERSION}.`,
    'Open it with the release of cwv-harness that wrote it, or a later one.',
  );
}

export async function readEnding(dir: string): Promise<RunEnding> {
  return readJson<RunEnding>(dir, RUN_FILES.ending).catch(() => ({ interrupted: true }));
}

export async function judgeStoredRun(dir: string): Promise<Report> {
  const settings = await readSettings(dir);
  const samplesOf = await indexSamples<LoadDetail>(join(dir, RUN_FILES.samples));
  const judged = [];
  for (const test of settings.tests) {
    const evidence = { samples: await samplesOf(test.id), checks: await readChecks(dir, test.id) };
    judged.push(judgeTest(test, evidence, settings.timing));
  }
  return judgeRun(settings, judged, await readEnding(dir), dir);
}
