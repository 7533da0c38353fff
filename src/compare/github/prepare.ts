// The Action's first step: what to compare with, and what the runner should fetch for it.
import { mkdtemp, readdir } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fingerprint } from '../../sites/site.ts';
import type { RunContext } from '../../system/context.ts';
import { resolveCommit } from '../../system/git.ts';
import { buildsDir, packageVersion } from '../../system/paths.ts';
import { baseCommitOf } from './base-commit.ts';
import { readEvent } from './event.ts';
import { failureOf, type Inputs, type Job, readInputs, saveJob } from './job.ts';

/** Returns the step's outputs. */
export async function prepareJob({ cwd }: RunContext): Promise<Record<string, string>> {
  const inputs = readInputs();
  const dir = await mkdtemp(join(process.env.RUNNER_TEMP || tmpdir(), 'cwv-harness-'));
  const job: Job = { dir, inputs };
  if (!inputs.merge) {
    try {
      inputs.baseline ??= await baseCommitOf(await readEvent(), cwd);
    } catch (error) {
      job.failure = failureOf(error);
    }
  }
  await saveJob(job);
  const shard = inputs.shard ? `-shard-${inputs.shard.replace('/', '-of-')}` : '';
  return {
    job: dir,
    artifact: inputs.name + shard,
    ...(inputs.merge ? { shards: join(dir, 'shards') } : await cacheOf(inputs, cwd)),
  };
}

async function cacheOf({ cache, baseline, name }: Inputs, cwd: string) {
  // A build can hold secrets. Only a pull request's cache is closed to other pull requests.
  if (!cache || !baseline || process.env.GITHUB_EVENT_NAME !== 'pull_request') return null;
  const commit = await resolveCommit(cwd, baseline);
  const builds = buildsDir();
  // A runner that keeps its disk has its own builds, and unpacking over one would mix two.
  if (!commit || (await readdir(builds)).some((slot) => slot.includes('-ref-'))) return null;
  // A build from another image of the runner would be restored, found stale, and never replaced.
  const { version, platform, arch, env } = process;
  const tools = fingerprint(cwd, packageVersion(), version, platform, arch, env.ImageVersion);
  return {
    'cache-key': `cwv-harness-${name}-${commit}-${tools.slice(0, 12)}`,
    'cache-path': join(builds, '*-ref-*'),
  };
}
