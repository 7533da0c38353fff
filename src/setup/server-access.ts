// Reads a side's logs, and runs commands in it.
import type { StdioOptions } from 'node:child_process';
import { SIDES } from '../config/sides.ts';
import type { Plan } from '../sites/building/plan.ts';
import { distrustBuild } from '../sites/building/slots.ts';
import { logFileOf, STEPS, withPorts } from '../sites/building/steps.ts';
import { composeCommand } from '../sites/serving/compose.ts';
import { lastKept, runningKept } from '../sites/serving/kept.ts';
import { placeForCommand } from '../sites/serving/serve.ts';
import { withCleanup } from '../system/cleanup.ts';
import type { RunContext } from '../system/context.ts';
import { usageError } from '../system/errors.ts';
import { lastLines } from '../system/logs.ts';
import { type Command, exitOf, startProcess } from '../system/processes/start.ts';
import {
  oneOf,
  plansFor,
  rolesFor,
  type ServersOptions,
  settingOf,
  startedAs,
} from './server-plans.ts';

const MAX_LOG_LINES = 10_000;

export async function serverLogs(
  options: ServersOptions & { side?: string; step?: string; lines?: number },
  context: RunContext,
) {
  const { repository } = await settingOf(options, context);
  const step = oneOf(STEPS, options.step ?? 'server', 'step');
  const count = Math.min(options.lines ?? 50, MAX_LOG_LINES);
  return Promise.all(
    rolesFor(options.side).map(async (side) => {
      const slot = lastKept(repository, side)?.slot;
      const file = slot ? logFileOf(slot, step) : null;
      return { side, file, lines: file ? await lastLines(file, count) : [] };
    }),
  );
}

/** Runs a command in a side's copy, or in its container, with its variables. Returns the exit code. */
export async function runInSide(
  options: ServersOptions & { side: string; command: Command; stdio: StdioOptions },
  context: RunContext,
): Promise<number> {
  const setting = await settingOf(options, context);
  const role = oneOf(SIDES, options.side, 'side');
  const [plan] = (await plansFor(startedAs(setting), [role], setting, context)) as [Plan];
  const running = runningKept(setting.repository, role);
  return withCleanup(async (defer) => {
    const place = await placeForCommand(plan, running, defer, context);
    // The command may change the files, so they no longer stand for the commit.
    await distrustBuild(place.slot);
    const { command, stdio } = options;
    const service = running && plan.serve.compose?.service;
    const words = typeof command === 'string' ? ['sh', '-c', command] : command;
    const whole = service ? composeCommand(place, 'exec', '-T', service, ...words) : command;
    const child = startProcess(withPorts(whole, place.env), {
      cwd: place.dir,
      env: place.env,
      stdio,
    });
    defer(child.stop);
    const { code, error } = await exitOf(child, context.signal);
    if (error)
      throw usageError('BAD_COMMAND', `It could not start: ${error.message}`, 'Check its name.');
    return code ?? 1;
  });
}
