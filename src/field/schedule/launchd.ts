import { existsSync } from 'node:fs';
import { mkdir, rm, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import which from 'which';
import type { Job, TimeOfDay } from './job.ts';
import { mustRun, type Scheduler, succeeds } from './scheduler.ts';

const plistPath = (job: Job) => join(homedir(), 'Library', 'LaunchAgents', `${job.id}.plist`);
const domain = () => `gui/${process.getuid?.()}`;
const xmlText = (text: string) => text.replace(/[&<>]/g, (sign) => `&#${sign.charCodeAt(0)};`);

// Without ProcessType, launchd throttles the job's CPU and disk.
const plist = (job: Job, { hour, minute }: TimeOfDay) => `<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<plist version="1.0">
<dict>
  <key>Label</key><string>${job.id}</string>
  <key>ProgramArguments</key>
  <array><string>/bin/sh</string><string>${xmlText(job.script)}</string></array>
  <key>StartCalendarInterval</key>
  <dict>
    <key>Hour</key><integer>${hour}</integer>
    <key>Minute</key><integer>${minute}</integer>
  </dict>
  <key>ProcessType</key><string>Interactive</string>
</dict>
</plist>
`;

export const launchd: Scheduler = {
  isAvailable: async () => (await which('launchctl', { nothrow: true })) !== null,

  async state(job, signal) {
    if (!existsSync(plistPath(job))) return 'absent';
    return (await succeeds(['launchctl', 'print', `${domain()}/${job.id}`], signal)) ? 'on' : 'off';
  },

  async install(job, time, signal) {
    // launchd will not load a label twice.
    await launchd.uninstall(job, signal);
    await mkdir(dirname(plistPath(job)), { recursive: true });
    await writeFile(plistPath(job), plist(job, time), { mode: 0o644 });
    await mustRun(['launchctl', 'bootstrap', domain(), plistPath(job)], signal);
  },

  async uninstall(job, signal) {
    await succeeds(['launchctl', 'bootout', `${domain()}/${job.id}`], signal);
    await rm(plistPath(job), { force: true });
  },
};
