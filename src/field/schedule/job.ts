// Every scheduler runs the same small script. It keeps the entries short (cron allows 1,000
// characters, less than many a PATH), and leaves each run's output and exit code for `status`.

import { existsSync } from 'node:fs';
import { mkdir, realpath, stat } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { z } from 'zod';
import type { Project } from '../../config/load.ts';
import type { LastRun } from '../../report/real-users/schedule-text.ts';
import { writeAtomically, writeJson } from '../../system/files.ts';
import { readIfThere } from '../../system/ledger/files.ts';
import { shortHash } from '../../system/ledger/lines.ts';
import { packagePath } from '../../system/paths.ts';
import { shellWord } from '../../system/shell.ts';

export interface Job {
  /** Names this project's entry, and no other's. */
  id: string;
  folder: string;
  script: string;
}

export interface TimeOfDay {
  hour: number;
  minute: number;
}

const detailsSchema = z.object({
  version: z.literal(1),
  at: z.string(),
  needs: z.string().array(),
});

export const clockText = ({ hour, minute }: TimeOfDay): string =>
  [hour, minute].map((part) => String(part).padStart(2, '0')).join(':');

export async function jobFor({ root }: Project): Promise<Job> {
  const id = `cwv-harness-field-${shortHash(await realpath(root)).slice(0, 12)}`;
  // Not in our usual folder: that is a cache, which people empty.
  const folder = join(process.env.XDG_STATE_HOME || join(homedir(), '.local', 'state'), id);
  return { id, folder, script: join(folder, 'run.sh') };
}

export async function writeJob(job: Job, project: Project, time: TimeOfDay): Promise<void> {
  const program = [process.execPath, packagePath('dist', 'cli', 'main.js')];
  const config = project.configFile ? ['--config', project.configFile] : [];
  const command = [...program, 'field', 'snapshot', ...config].map(shellWord).join(' ');
  const own = (name: string) => shellWord(join(job.folder, name));
  const exported = ['PATH', 'CWV_HARNESS_HOME'].flatMap((name) => {
    const value = process.env[name];
    return value ? [`export ${name}=${shellWord(value)}`] : [];
  });
  const script = [
    '# Written by "cwv-harness schedule install".',
    ...exported,
    `{ cd ${shellWord(project.root)} && ${command}; } >${own('last-run.log')} 2>&1`,
    'code=$?',
    `echo $code >${own('last-exit')}`,
    'exit $code',
  ];
  await mkdir(job.folder, { recursive: true, mode: 0o700 });
  await writeAtomically(job.script, `${script.join('\n')}\n`);
  await writeJson(join(job.folder, 'job.json'), {
    version: 1,
    at: clockText(time),
    needs: program,
  });
}

/** `gone` lists files that the job needs: an upgrade of Node can take one away. */
export async function readJob(job: Job) {
  const text = await readIfThere(join(job.folder, 'job.json'));
  const { at = null, needs = [] } = detailsSchema.safeParse(JSON.parse(text || '{}')).data ?? {};
  const gone = [job.script, ...needs].filter((path) => !existsSync(path));
  return { at, gone, lastRun: await lastRunOf(job) };
}

async function lastRunOf({ folder }: Job): Promise<LastRun | null> {
  const file = join(folder, 'last-exit');
  const code = await readIfThere(file);
  if (!code) return null;
  const at = (await stat(file)).mtime.toISOString();
  return { at, exitCode: Number(code), log: join(folder, 'last-run.log') };
}
