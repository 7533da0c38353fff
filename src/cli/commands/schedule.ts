import { type Command, Option } from 'commander';
import type { ScheduleOptions } from '../../field/schedule/schedule.ts';
import type { ScheduleStatus } from '../../report/real-users/schedule-text.ts';
import { type Answer, answerWith } from '../command.ts';
import { FLAG } from '../shared-flags.ts';

const workflows = () => import('../../field/schedule/schedule.ts');

async function statusAnswer(status: ScheduleStatus): Promise<Answer> {
  const { scheduleText } = await import('../../report/real-users/schedule-text.ts');
  return { json: { schemaVersion: 1, ...status }, text: (colors) => scheduleText(status, colors) };
}

export function register(program: Command): void {
  const schedule = program.command('schedule').description('take a field snapshot every day');
  const subcommand = (name: string, description: string) =>
    schedule
      .command(name)
      .description(description)
      .option(...FLAG.config);

  answerWith<ScheduleOptions>(
    subcommand('install', "add this project's daily entry, or replace it")
      .option('--at <HH:MM>', 'the local time to run at (default: 09:00)')
      .addOption(
        new Option('--scheduler <name>', 'use this one, not the first that is available').choices([
          'launchd',
          'systemd',
          'cron',
        ]),
      ),
    ['schedule install', 'schedule install --at 14:30'],
    async (flags, context) =>
      statusAnswer(await (await workflows()).installSchedule(flags, context)),
  );

  answerWith<ScheduleOptions>(
    subcommand('status', 'show the entry and how its last run went'),
    ['schedule status'],
    async (flags, context) =>
      statusAnswer(await (await workflows()).scheduleStatus(flags, context)),
  );

  answerWith<ScheduleOptions>(
    subcommand('uninstall', "remove this project's entry, and no other"),
    ['schedule uninstall'],
    async (flags, context) => {
      const { removed } = await (await workflows()).uninstallSchedule(flags, context);
      const text =
        removed.length > 0 ? `Removed from ${removed.join(' and ')}.` : 'Nothing was scheduled.';
      return { json: { schemaVersion: 1, removed }, text: () => text };
    },
  );
}
