// A daily `field snapshot`, through whichever scheduler the machine has.
import { rm } from 'node:fs/promises';
import { loadProject, type Project } from '../../config/load.ts';
import type { ScheduleStatus } from '../../report/real-users/schedule-text.ts';
import type { RunContext } from '../../system/context.ts';
import { cannotMeasure, type Problem, usageError } from '../../system/errors.ts';
import { envFileValues, requireSource } from '../sources.ts';
import { cron } from './cron.ts';
import { type Job, jobFor, readJob, type TimeOfDay, writeJob } from './job.ts';
import { launchd } from './launchd.ts';
import { systemd } from './systemd.ts';

/** Best first: cron loses the runs that a sleeping machine missed. */
const SCHEDULERS = { launchd, systemd, cron };
type SchedulerName = keyof typeof SCHEDULERS;
const NAMES = Object.keys(SCHEDULERS) as SchedulerName[];

export interface ScheduleOptions {
  config?: string;
  /** Local time, as `HH:MM`. */
  at?: string;
  scheduler?: SchedulerName;
}

export async function installSchedule(options: ScheduleOptions, { cwd, signal }: RunContext) {
  const time = timeOfDay(options.at ?? '09:00');
  const project = await loadProject(cwd, options.config);
  requireSource(project);
  const job = await jobFor(project);
  const chosen = await firstAvailable(options.scheduler ? [options.scheduler] : NAMES, signal);
  const earlier = await entriesOf(job, signal);
  await writeJob(job, project, time);
  await SCHEDULERS[chosen].install(job, time, signal);
  for (const { name } of earlier) {
    if (name !== chosen) await SCHEDULERS[name].uninstall(job, signal);
  }
  return scheduleOf(project, signal);
}

export async function scheduleStatus(options: ScheduleOptions, { cwd, signal }: RunContext) {
  return scheduleOf(await loadProject(cwd, options.config), signal);
}

export async function uninstallSchedule(options: ScheduleOptions, { cwd, signal }: RunContext) {
  const job = await jobFor(await loadProject(cwd, options.config));
  const removed = (await entriesOf(job, signal)).map(({ name }) => name);
  for (const name of removed) await SCHEDULERS[name].uninstall(job, signal);
  await rm(job.folder, { recursive: true, force: true });
  return { removed };
}

export async function scheduleOf(project: Project, signal: AbortSignal): Promise<ScheduleStatus> {
  const job = await jobFor(project);
  const [entry] = await entriesOf(job, signal);
  if (!entry) return { installed: false };
  const { at, gone, lastRun } = await readJob(job);
  const problems: Problem[] = [];
  const add = (code: string, message: string, nextStep = 'Run "cwv-harness schedule install".') =>
    problems.push({ code, message, nextStep });
  if (entry.state === 'off') add('SCHEDULE_OFF', `The ${entry.name} entry is switched off.`);
  if (gone.length > 0) add('SCHEDULE_BROKEN', `The job needs ${gone[0]}, which is gone.`);
  if (lastRun?.exitCode) add('SCHEDULED_RUN_FAILED', 'The last run failed.', `See ${lastRun.log}`);
  const keyEnv = project.config.field.crux?.keyEnv;
  if (keyEnv && lastRun?.exitCode !== 0 && !(await envFileValues(project.root))[keyEnv]) {
    add(
      'NO_CRUX_KEY',
      "A scheduled run does not see your shell's variables, so it will have no key for CrUX.",
      `Put ${keyEnv}=… in a git-ignored .env.local.`,
    );
  }
  return { installed: true, scheduler: entry.name, id: job.id, at, lastRun, problems };
}

async function entriesOf(job: Job, signal: AbortSignal) {
  const entries = await Promise.all(
    NAMES.map(async (name) => ({ name, state: await SCHEDULERS[name].state(job, signal) })),
  );
  return entries.filter(({ state }) => state !== 'absent');
}

async function firstAvailable(names: SchedulerName[], signal: AbortSignal): Promise<SchedulerName> {
  for (const name of names) if (await SCHEDULERS[name].isAvailable(signal)) return name;
  throw cannotMeasure(
    'NO_SCHEDULER',
    `This machine has no scheduler to use. Tried: ${names.join(', ')}.`,
    'Run "cwv-harness field snapshot" daily from CI or, on Windows, from Task Scheduler.',
  );
}

function timeOfDay(text: string): TimeOfDay {
  const [, hour, minute] = /^([01]?\d|2[0-3])[:.]([0-5]\d)$/.exec(text.trim()) ?? [];
  if (!hour) {
    throw usageError('BAD_TIME', `"${text}" is not a time of day.`, 'Give HH:MM, such as 14:30.');
  }
  return { hour: Number(hour), minute: Number(minute) };
}
