import { join } from 'node:path';
import which from 'which';
import { withLock } from '../../system/locks.ts';
import { stateDir } from '../../system/paths.ts';
import { capture } from '../../system/processes/capture.ts';
import { shellWord } from '../../system/shell.ts';
import type { Job } from './job.ts';
import { mustRun, type Scheduler, schedulerFailed } from './scheduler.ts';

const isOwn = (job: Job, line: string) => line.endsWith(` # ${job.id}`);

export const cron: Scheduler = {
  isAvailable: async () => (await which('crontab', { nothrow: true })) !== null,

  async state(job, signal) {
    if (!(await cron.isAvailable(signal))) return 'absent';
    // Someone who may not use cron has no entry in it.
    const { stdout } = await capture(['crontab', '-l'], { signal });
    const line = linesOf(stdout).find((each) => isOwn(job, each));
    if (line === undefined) return 'absent';
    return line.trimStart().startsWith('#') ? 'off' : 'on';
  },

  install(job, { hour, minute }, signal) {
    // To cron, a bare % is a line break.
    const command = `/bin/sh ${shellWord(job.script)}`.replaceAll('%', '\\%');
    return replaceEntry(job, `${minute} ${hour} * * * ${command} # ${job.id}\n`, signal);
  },

  uninstall: (job, signal) => replaceEntry(job, '', signal),
};

/** Latin-1 gives every byte of the user's other lines back as it was. */
function linesOf(crontab: Buffer): string[] {
  return crontab.length > 0 ? crontab.toString('latin1').replace(/\n$/, '').split('\n') : [];
}

function replaceEntry(job: Job, entry: string, signal: AbortSignal): Promise<void> {
  return withLock(join(stateDir(), 'crontab'), async () => {
    const listed = await capture(['crontab', '-l'], {
      signal,
      env: { ...process.env, LC_ALL: 'C' },
    });
    // To take any other failure for an empty crontab would wipe the user's.
    if (listed.failure && !/no crontab|No such file/i.test(listed.stderr)) {
      throw schedulerFailed(['crontab', '-l'], listed);
    }
    const others = linesOf(listed.stdout).filter((line) => !isOwn(job, line));
    const kept = Buffer.from(others.map((line) => `${line}\n`).join(''), 'latin1');
    await mustRun(['crontab', '-'], signal, Buffer.concat([kept, Buffer.from(entry)]));
  });
}
