// Joins shards into the folder that one machine would have written, and judges that as any run.
import { constants, copyFileSync, createReadStream, createWriteStream, existsSync } from 'node:fs';
import { mkdir, readFile, rm } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { type RunContext, runContext } from '../../system/context.ts';
import { cannotMeasure, usageError } from '../../system/errors.ts';
import { writeJson } from '../../system/files.ts';
import type { Report, TestResult } from '../../verdict/report-schema.ts';
import type { RunEnding } from '../../verdict/run.ts';
import type { RunSettings } from '../../verdict/run-settings.ts';
import { writeReports } from '../compare.ts';
import { readShards, type Shard, type Shards } from './merge-shards.ts';
import { outFolderOf, readStoredReport } from './result.ts';
import { filesOfRun } from './result-files.ts';
import { checkOutFolder, newRunFolder, pruneOldRuns, publishRun, RUN_FILES } from './run-folder.ts';

export interface MergeOptions {
  /** Each a shard's folder, its output folder, or a folder of those. */
  dirs: string[];
  out?: string;
  keepOldResults?: boolean;
}

/** The error budget needs no work here: each shard was planned as a part of the whole run. */
export async function merge(
  options: MergeOptions,
  given: Partial<RunContext> = {},
): Promise<Report> {
  const { cwd, signal, onProgress } = runContext(given);
  const shards = await readShards(options.dirs.map((dir) => resolve(cwd, dir)));
  const out = outFolderOf(options.out, cwd);
  await checkOutFolder(out);
  const dir = await newRunFolder(out);
  let report: Report;
  try {
    for (const shard of shards) {
      signal.throwIfAborted();
      onProgress({ kind: 'status', message: `Merging shard ${shard.name}` });
      await copyEvidence(shard, dir);
    }
    await writeJson(join(dir, RUN_FILES.settings), settingsOf(shards));
    await writeJson(join(dir, RUN_FILES.ending), endingOf(shards));
    report = await writeReports(dir);
    await requireNothingLost(shards, report);
  } catch (error) {
    await rm(dir, { recursive: true, force: true });
    throw error;
  }
  await publishRun(out, dir);
  if (!options.keepOldResults) await pruneOldRuns(out);
  return report;
}

function settingsOf(shards: Shards): RunSettings {
  const [{ settings: first, share }] = shards;
  const all = shards.map(({ settings }) => settings);
  const places = new Map(share.allTestIds.map((id, place) => [id, place]));
  return {
    ...first,
    shard: undefined,
    meta: {
      ...first.meta,
      startedAt: all.map(({ meta }) => meta.startedAt).sort()[0] ?? first.meta.startedAt,
      browserVersion: [...new Set(all.map(({ meta }) => meta.browserVersion))].join(', '),
    },
    tests: all
      .flatMap(({ tests }) => tests)
      .sort((a, b) => (places.get(a.id) ?? 0) - (places.get(b.id) ?? 0)),
  };
}

function endingOf(shards: Shards): RunEnding {
  const errors = shards.flatMap(({ name, ending: { error } }) =>
    error ? { ...error, message: `Shard ${name}: ${error.message}` } : [],
  );
  return {
    interrupted: false,
    error: errors[0],
    smokeFailure: shards.find(({ ending }) => ending.smokeFailure)?.ending.smokeFailure,
  };
}

/** Takes along whatever the stages stored. Their files are named after tests, so they do not clash. */
async function copyEvidence(shard: Shard, dir: string): Promise<void> {
  const madeAnew: string[] = [RUN_FILES.settings, RUN_FILES.ending, RUN_FILES.report];
  const files = (await filesOfRun(shard.dir)).filter(
    (file) => !madeAnew.includes(file) && !/^report[\w-]*\.html$/.test(file),
  );
  for (const folder of new Set(files.map(dirname))) {
    await mkdir(join(dir, folder), { recursive: true });
  }
  for (const file of files) {
    const [from, to] = [join(shard.dir, file), join(dir, file)];
    if (file.endsWith('.jsonl')) {
      await pipeline(createReadStream(from), createWriteStream(to, { flags: 'a' }));
    } else if (!existsSync(to)) {
      copyFileSync(from, to, constants.COPYFILE_FICLONE);
    } else if (!(await readFile(from)).equals(await readFile(to))) {
      const message = `Shard ${shard.name} and an earlier one each have their own ${file}.`;
      throw usageError('SHARD_MISMATCH', message, 'Keep only what a shard wrote in its folder.');
    }
  }
}

/** Samples lost on the way here would leave a test undecided, and that would pass. */
async function requireNothingLost(shards: Shards, { tests }: Report): Promise<void> {
  const gistOf = ({ rounds, chips, outcomes }: TestResult) =>
    JSON.stringify([rounds, chips, outcomes.map(({ kind }) => kind)]);
  const merged = new Map(tests.map((test) => [test.id, gistOf(test)]));
  for (const { dir, name } of shards) {
    const own = await readStoredReport(dir);
    const altered = own.tests.find((test) => gistOf(test) !== merged.get(test.id));
    if (!altered) continue;
    throw cannotMeasure(
      'SHARD_INCOMPLETE',
      `The files of shard ${name}, in ${dir}, no longer give its verdict on ${altered.id}.`,
      'Copy its whole folder again, and merge with the release of cwv-harness that measured it.',
    );
  }
}
