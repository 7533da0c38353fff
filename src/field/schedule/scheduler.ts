import { cannotMeasure } from '../../system/errors.ts';
import { type Captured, capture } from '../../system/processes/capture.ts';
import type { Job, TimeOfDay } from './job.ts';

type Words = [string, ...string[]];

/** Each method touches the entry of its job and nothing else. */
export interface Scheduler {
  isAvailable(signal: AbortSignal): Promise<boolean>;
  /** `off`: the entry is there, but will not run. */
  state(job: Job, signal: AbortSignal): Promise<'on' | 'off' | 'absent'>;
  install(job: Job, time: TimeOfDay, signal: AbortSignal): Promise<void>;
  uninstall(job: Job, signal: AbortSignal): Promise<void>;
}

export async function succeeds(command: Words, signal: AbortSignal): Promise<boolean> {
  return (await capture(command, { signal })).failure === null;
}

export async function mustRun(command: Words, signal: AbortSignal, input?: Buffer): Promise<void> {
  const result = await capture(command, { signal, input });
  if (result.failure) throw schedulerFailed(command, result);
}

export function schedulerFailed(command: Words, { failure, stderr }: Captured) {
  return cannotMeasure(
    'SCHEDULER_FAILED',
    `"${command.join(' ')}" ${failure}. ${stderr}`.trim(),
    'Mend that, or run "cwv-harness field snapshot" daily from CI.',
  );
}
