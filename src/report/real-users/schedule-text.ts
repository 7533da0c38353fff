import type { Problem } from '../../system/errors.ts';
import { type Colors, inertLine } from '../terminal-text.ts';

export interface LastRun {
  at: string;
  exitCode: number;
  log: string;
}

export type ScheduleStatus =
  | { installed: false }
  | {
      installed: true;
      scheduler: string;
      id: string;
      at: string | null;
      lastRun: LastRun | null;
      problems: Problem[];
    };

const CAVEATS: Record<string, string> = {
  systemd: 'It runs while you are logged in, or always after "loginctl enable-linger".',
  cron: 'cron skips the run if the machine is off or asleep at that time.',
};

export function scheduleText(status: ScheduleStatus, colors: Colors): string {
  if (!status.installed) return 'No snapshot is scheduled. Run "cwv-harness schedule install".';
  const { scheduler, id, at, lastRun, problems } = status;
  return [
    `A field snapshot is scheduled daily${at ? ` at ${at}` : ''}, through ${scheduler} (${id}).`,
    CAVEATS[scheduler],
    lastRun ? `Last run: ${lastRun.at}, exit code ${lastRun.exitCode}.` : 'It has not run yet.',
    ...problems.map(({ message, nextStep }) => colors.yellow(inertLine(`${message} ${nextStep}`))),
  ]
    .filter(Boolean)
    .join('\n');
}
