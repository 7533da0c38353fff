import { existsSync } from 'node:fs';
import { mkdir, rm, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { clockText, type Job, type TimeOfDay } from './job.ts';
import { mustRun, type Scheduler, succeeds } from './scheduler.ts';

const SYSTEMCTL = ['systemctl', '--user'] as const;

const unitFolder = () =>
  join(process.env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'systemd', 'user');
const unitPath = (job: Job, kind: 'service' | 'timer') => join(unitFolder(), `${job.id}.${kind}`);

/** ExecStart is no shell, but has escapes, specifiers and variables of its own. */
const unitWord = (text: string) => `"${text.replace(/["\\]/g, '\\$&').replace(/[%$]/g, '$&$&')}"`;

const service = (job: Job) => `[Unit]
Description=cwv-harness field snapshot

[Service]
Type=oneshot
ExecStart=/bin/sh ${unitWord(job.script)}
`;

const timer = (time: TimeOfDay) => `[Unit]
Description=Daily cwv-harness field snapshot

[Timer]
OnCalendar=*-*-* ${clockText(time)}:00
Persistent=true

[Install]
WantedBy=timers.target
`;

export const systemd: Scheduler = {
  // Containers and WSL often have systemctl, but no user manager for it to talk to.
  isAvailable: (signal) => succeeds([...SYSTEMCTL, 'show-environment'], signal),

  async state(job, signal) {
    if (!existsSync(unitPath(job, 'timer'))) return 'absent';
    return (await succeeds([...SYSTEMCTL, 'is-active', `${job.id}.timer`], signal)) ? 'on' : 'off';
  },

  async install(job, time, signal) {
    await mkdir(unitFolder(), { recursive: true });
    await writeFile(unitPath(job, 'service'), service(job));
    await writeFile(unitPath(job, 'timer'), timer(time));
    await mustRun([...SYSTEMCTL, 'daemon-reload'], signal);
    await mustRun([...SYSTEMCTL, 'enable', '--now', `${job.id}.timer`], signal);
  },

  async uninstall(job, signal) {
    // The files must go even when no manager answers.
    await succeeds([...SYSTEMCTL, 'disable', '--now', `${job.id}.timer`], signal);
    await rm(unitPath(job, 'timer'), { force: true });
    await rm(unitPath(job, 'service'), { force: true });
    await succeeds([...SYSTEMCTL, 'daemon-reload'], signal);
  },
};
