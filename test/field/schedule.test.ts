// Stand-ins for crontab, systemctl and launchctl come first on PATH, and the home folder is a
// scratch one, so nothing is installed on the machine.
import { spawnSync } from 'node:child_process';
import { chmodSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, describe, expect, it, vi } from 'vitest';
import which from 'which';
import { loadProject } from '../../src/config/load.ts';
import { fieldChecks } from '../../src/field/checks.ts';
import { readFieldRecord } from '../../src/field/record.ts';
import {
  installSchedule,
  scheduleStatus,
  uninstallSchedule,
} from '../../src/field/schedule/schedule.ts';
import { takeFieldSnapshot } from '../../src/field/snapshot.ts';
import { runContext } from '../../src/system/context.ts';
import { runCli } from '../support/cli.ts';
import { folderWith, writeFiles } from '../support/folders.ts';

const PROGRAMS = {
  crontab: `if [ "$1" = - ]; then cat >"$HOME/crontab"
    elif [ -f "$HOME/locked" ]; then echo "Permission denied" >&2; exit 1
    elif [ -f "$HOME/crontab" ]; then cat "$HOME/crontab"
    else echo "no crontab for you" >&2; exit 1; fi`,
  systemctl: 'echo "$*" >>"$HOME/calls"',
  launchctl: 'echo "$*" >>"$HOME/calls"',
};

function machine() {
  const bin = folderWith();
  for (const [name, script] of Object.entries(PROGRAMS)) {
    chmodSync(join(writeFiles(bin, { [name]: `#!/bin/sh\n${script}\n` }), name), 0o755);
  }
  const home = writeFiles(join(folderWith(), "Zoë's 100% $HOME & co"), { calls: '' });
  const env = { HOME: home, PATH: `${bin}:${process.env.PATH}` };
  for (const [name, value] of Object.entries({ ...env, XDG_CONFIG_HOME: '', XDG_STATE_HOME: '' })) {
    vi.stubEnv(name, value);
  }
  const project = (name = 'my "new" site') => {
    const files = { 'cwv.config.json': { field: { rumCommand: 'cat rum' } }, rum: 'lcp\n900' };
    return runContext({ cwd: writeFiles(join(home, name), files) });
  };
  return { home, project, read: (name) => readFileSync(join(home, name), 'utf8') };
}
afterEach(() => vi.unstubAllEnvs());

/** As crontab(5) describes: a bare % ends the command, and /bin/sh runs it with little else. */
function runAsCron(line) {
  const [command] = line.replace(/^(\S+ ){5}/, '').split(/(?<!\\)%/);
  const options = { cwd: '/', env: { PATH: '/usr/bin:/bin' } };
  return spawnSync('/bin/sh', ['-c', command.replaceAll('\\%', '%')], options).status;
}

describe.skipIf(process.platform === 'win32')('the schedule', () => {
  it('is a cron line that runs, from paths with spaces, quotes and %', async () => {
    const { project, read } = machine();
    const context = project();
    const install = ['schedule', 'install', '--at', '7:05', '--scheduler', 'cron'];
    expect((await runCli(install, { cwd: context.cwd })).stdout).toContain('daily at 07:05');
    expect(read('crontab')).toMatch(/^5 7 \* \* \* .*\n$/);
    expect(runAsCron(read('crontab'))).toBe(0);
    expect(await readFieldRecord(context.cwd)).toMatchObject([{ points: [{ p75: 900 }] }]);

    writeFiles(context.cwd, { rum: '' });
    runAsCron(read('crontab'));
    const { problems, lastRun } = await scheduleStatus({}, context);
    expect(problems).toMatchObject([{ code: 'SCHEDULED_RUN_FAILED' }]);
    expect(readFileSync(lastRun.log, 'utf8')).toContain('is empty');
  });

  it('touches only its own cron line', async () => {
    const { home, project, read } = machine();
    writeFiles(home, { crontab: '# café\n\n0 3 * * * backup\n' });
    await installSchedule({ scheduler: 'cron' }, project('other'));
    const before = read('crontab');
    expect(before).toMatch(/^# café\n\n0 3 \* \* \* backup\n0 9 /);
    for (const at of ['10:00', '11:00'])
      await installSchedule({ at, scheduler: 'cron' }, project());
    expect(read('crontab').slice(before.length)).toMatch(/^0 11 .*\n$/);
    await uninstallSchedule({}, project());
    expect(read('crontab')).toBe(before);
    expect(await scheduleStatus({}, project())).toEqual({ installed: false });
  });

  it('never replaces a crontab that it could not read', async () => {
    const { home, project, read } = machine();
    writeFiles(home, { crontab: 'mine\n', locked: '' });
    await expect(installSchedule({ scheduler: 'cron' }, project())).rejects.toThrow(/denied/);
    expect(read('crontab')).toBe('mine\n');
  });

  it('is a pair of units that systemd accepts', async ({ skip }) => {
    skip(!which.sync('systemd-analyze', { nothrow: true }), 'systemd-analyze is not installed');
    const { home, project, read } = machine();
    const { id } = await installSchedule({ scheduler: 'systemd' }, project());
    expect(read('calls')).toContain(`--user enable --now ${id}.timer`);
    const folder = join(home, '.config/systemd/user');
    const verified = spawnSync('systemd-analyze', ['verify', ...readdirSync(folder)], {
      cwd: folder,
      encoding: 'utf8',
    });
    expect([verified.status, verified.stderr.includes(id)]).toEqual([0, false]);
    expect(read(`.config/systemd/user/${id}.service`)).toContain('100%% $$HOME');
    await installSchedule({ scheduler: 'cron' }, project());
    expect(readdirSync(folder)).toEqual([]);
  });

  it('is a launch agent', async () => {
    const { home, project, read } = machine();
    const { id } = await installSchedule({ at: '14:30', scheduler: 'launchd' }, project());
    const plist = `Library/LaunchAgents/${id}.plist`;
    expect(read(plist)).toMatch(/\$HOME &#38; co.*Hour<\/key><integer>14</s);
    expect(read('calls')).toMatch(/bootstrap gui\/\d+ .*\.plist/);
    expect(await uninstallSchedule({}, project())).toEqual({ removed: ['launchd'] });
    expect(existsSync(join(home, plist))).toBe(false);
  });

  it.each(['24:00', '9', '9:60', 'noon'])('refuses the time %s', (at) =>
    expect(installSchedule({ at }, machine().project())).rejects.toThrow(/not a time/),
  );

  it('is checked, with the source and the ledger, for doctor', async () => {
    const context = machine().project();
    const statuses = async () =>
      (await fieldChecks(await loadProject(context.cwd), context)).map((row) => row.status);
    expect(await statuses()).toEqual(['ok', 'warning', 'warning']);
    writeFiles(context.cwd, { rum: 'date,lcp\n2020-01-01,900' });
    await takeFieldSnapshot({}, context);
    writeFiles(context.cwd, { rum: 'oops' });
    expect(await statuses()).toEqual(['failed', 'warning', 'failed']);
    writeFiles(context.cwd, { rum: 'lcp\n900' });
    await takeFieldSnapshot({}, context);
    await installSchedule({ scheduler: 'cron' }, context);
    expect(await statuses()).toEqual(['ok', 'ok', 'ok']);
  });
});
