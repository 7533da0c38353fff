// Finds the shards of a run, and makes sure that they are all of it and nothing else.
import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { cannotMeasure, usageError } from '../../system/errors.ts';
import type { RunEnding } from '../../verdict/run.ts';
import type { RunSettings } from '../../verdict/run-settings.ts';
import { RUN_FILES } from './run-folder.ts';
import { findRun, readEnding, readSettings } from './stored-run.ts';

export interface Shard {
  dir: string;
  /** Such as `2/8`. */
  name: string;
  share: NonNullable<RunSettings['shard']>;
  settings: RunSettings;
  ending: RunEnding;
}

export type Shards = [Shard, ...Shard[]];

/** In the order of their numbers. */
export async function readShards(dirs: string[]): Promise<Shards> {
  const found: Shard[] = [];
  for (const dir of dirs) {
    for (const run of await runsIn(dir)) found.push(await readShard(run));
  }
  const [first, ...others] = found.sort((a, b) => a.share.index - b.share.index);
  if (!first) throw usageError('BAD_OPTION', 'No shard was given.', "Give each shard's folder.");
  const shards: Shards = [first, ...others];
  for (const other of others) requireSameRun(first, other);
  requireEachOnce(shards);
  return shards;
}

/** A folder of shards' folders, as CI systems download them, stands for all of those. */
async function runsIn(dir: string): Promise<string[]> {
  const run = await findRun(dir).catch(() => null);
  if (run) return [run];
  const names = await readdir(dir).catch(() => []);
  const inner = await Promise.all(names.map((name) => findRun(join(dir, name)).catch(() => [])));
  if (inner.flat().length > 0) return inner.flat();
  const nextStep =
    'Give the folders that `compare --shard` wrote. If a shard wrote none, see its log.';
  throw cannotMeasure('SHARD_MISSING', `There is no shard in ${dir}.`, nextStep);
}

async function readShard(dir: string): Promise<Shard> {
  const settings = await readSettings(dir);
  const share = settings.shard;
  if (!share) {
    const nextStep = 'Give only the folders of runs that were made with --shard.';
    throw usageError('NOT_A_SHARD', `${dir} holds a whole run, not a shard.`, nextStep);
  }
  const name = `${share.index}/${share.count}`;
  const ending = await readEnding(dir);
  const isWhole = [RUN_FILES.samples, RUN_FILES.report].every((file) =>
    existsSync(join(dir, file)),
  );
  if (ending.interrupted || !isWhole) {
    const message = `Shard ${name}, in ${dir}, did not finish or lacks some of its files.`;
    throw cannotMeasure('SHARD_INCOMPLETE', message, 'Run it again, and keep its whole folder.');
  }
  return { dir, name, share, settings, ending };
}

/** All that shards of one run have in common. The browser is not: a test's sides share theirs. */
function traitsOf({ settings: { meta, timing, strict, signedIn }, share }: Shard) {
  const { index: _own, count, allTestIds, ...rest } = share;
  const sideOf = (side: 'baseline' | 'candidate') => {
    const { commit, tree } = meta.revisions[side];
    return tree ? `commit ${commit}, files ${tree}` : meta[side];
  };
  return {
    'release of cwv-harness': meta.harnessVersion,
    'number of shards': count,
    baseline: sideOf('baseline'),
    candidate: sideOf('candidate'),
    'list of tests': allTestIds.toSorted(),
    'settings of the tests': rest,
    'thresholds, budgets or rounds': timing,
    '--strict': strict,
    'signing in': signedIn,
  };
}

function requireSameRun(first: Shard, other: Shard): void {
  const expected: Record<string, unknown> = traitsOf(first);
  for (const [trait, value] of Object.entries(traitsOf(other))) {
    if (isDeepStrictEqual(value, expected[trait])) continue;
    const values = typeof value === 'object' ? '' : ` (${expected[trait]}; ${value})`;
    throw usageError(
      'SHARD_MISMATCH',
      `Shards ${first.name} and ${other.name}, in ${first.dir} and ${other.dir}, differ in: ${trait}${values}.`,
      'Run every shard on the same commits, with the same config and flags.',
    );
  }
}

function requireEachOnce(shards: Shards): void {
  const { count, allTestIds } = shards[0].share;
  const seen = new Map<number, Shard>();
  for (const shard of shards) {
    const twin = seen.get(shard.share.index);
    if (twin) {
      const message = `Shard ${shard.name} was given twice: ${twin.dir} and ${shard.dir}.`;
      throw usageError('SHARD_REPEATED', message, 'Give each shard once.');
    }
    seen.set(shard.share.index, shard);
  }
  const missing = Array.from({ length: count }, (_, at) => at + 1).filter((at) => !seen.has(at));
  if (missing.length > 0) {
    const message = `Of ${count} shards, these are missing: ${missing.join(', ')}.`;
    throw cannotMeasure('SHARD_MISSING', message, 'Run them, or see why their jobs failed.');
  }
  const ids = shards.flatMap(({ settings }) => settings.tests.map(({ id }) => id));
  if (!isDeepStrictEqual(ids.toSorted(), allTestIds.toSorted())) {
    const message = 'Together, the shards do not hold each test of the run exactly once.';
    throw usageError('SHARD_MISMATCH', message, 'Run every shard again.');
  }
}
