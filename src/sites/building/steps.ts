// Runs a side's commands, with their output going to a log file.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Defer, withCleanup } from '../../system/cleanup.ts';
import { cannotMeasure, type HarnessError } from '../../system/errors.ts';
import { lastLines, startWithLog } from '../../system/logs.ts';
import {
  type Command,
  describeExit,
  type Exit,
  exitOf,
  type RunningProcess,
} from '../../system/processes/start.ts';
import { logMasker, type Variables } from './env-files.ts';
import type { Plan } from './plan.ts';

/** Where a side's commands run. */
export interface Workplace {
  plan: Plan;
  slot: string;
  /** The app's folder in the side's copy of the repository. */
  dir: string;
  env: Variables;
  /** What to do when a command fails, where we know better than to say "read the log". */
  advice?: { ifMissing: string; ifFailed: string };
}

export const STEPS = ['install', 'build', 'prepare', 'server', 'smoke'] as const;
export type Step = (typeof STEPS)[number];

const LINES_IN_ERRORS = 20;

export const logFileOf = (slot: string, step: Step) => join(slot, `${step}.log`);

export function clearLog(slot: string, step: Step): void {
  writeFileSync(logFileOf(slot, step), '', { mode: 0o600 });
}

export function withPorts(command: Command, env: Variables): Command {
  // cmd.exe does not know $PORT.
  const mention = process.platform === 'win32' ? /\$?\{port(2?)\}|\$PORT(2?)\b/gi : /\{port(2?)\}/g;
  const fill = (text: string) =>
    text.replace(mention, (whole) => env[whole.includes('2') ? 'PORT2' : 'PORT'] ?? whole);
  if (typeof command === 'string') return fill(command);
  const [program, ...args] = command;
  return [program, ...args.map(fill)];
}

export function startLogged(
  step: Step,
  command: Command,
  { plan, slot, dir, env }: Workplace,
): RunningProcess {
  const [file, mask] = [logFileOf(slot, step), logMasker(plan.secrets)];
  return startWithLog(withPorts(command, env), { file, mask, cwd: dir, env });
}

/**
 * Runs a command to its end, and throws `BUILD_FAILED`, `BUILD_CUT_SHORT` or the like if it fails.
 * What it leaves running is stopped at once, or with `keep` when that clean-up runs.
 */
export function runStep(
  step: Step,
  command: Command,
  place: Workplace,
  signal: AbortSignal,
  keep?: Defer,
): Promise<void> {
  return withCleanup(async (defer) => {
    const running = startLogged(step, command, place);
    (keep ?? defer)(running.stop);
    const { timeoutMs } = place.plan.build;
    let isLate = false;
    const timer = setTimeout(() => {
      isLate = true;
      running.stop();
    }, timeoutMs);
    defer(() => clearTimeout(timer));
    const exit = await exitOf(running, signal);
    if (exit.code === 0 && !isLate) return;
    await running.stop();
    const cause = isLate ? `did not end within ${timeoutMs / 1000} s` : describeExit(exit);
    const advice = isLate
      ? 'Make sure that it ends by itself, or raise "build.timeoutMs".'
      : adviceOn(exit, place);
    // A shell reports a child's death by signal as a code above 128.
    const wasKilled = isLate || exit.signal !== null || (exit.code ?? 0) > 128;
    const code = `${step.toUpperCase()}_${wasKilled ? 'CUT_SHORT' : 'FAILED'}`;
    throw await failureOf(code, step, command, cause, place, advice);
  });
}

export function adviceOn({ code, error }: Exit, { dir, advice }: Workplace): string {
  if (error || code === 127) {
    return (
      advice?.ifMissing ??
      'A program was not found: install it, or correct the command in the config.'
    );
  }
  return (
    advice?.ifFailed ??
    `Fix what the log shows, or correct the command in the config. It ran in ${dir}.`
  );
}

/** An error with the side, the command, the cause and the end of the log. Stop the command first. */
export async function failureOf(
  code: string,
  step: Step,
  command: Command,
  cause: string,
  { plan, slot }: Workplace,
  nextStep: string,
): Promise<HarnessError> {
  const log = logFileOf(slot, step);
  const lines = await lastLines(log, LINES_IN_ERRORS);
  const shown = typeof command === 'string' ? command : command.join(' ');
  const message = [
    `The ${step} command of the ${plan.role} (${plan.label}), \`${shown}\`, ${cause}.`,
    ...(lines.length > 0 ? [`The end of ${log}:`] : ['It printed nothing.']),
    ...lines.map((line) => `  ${line.trimEnd()}`),
  ].join('\n');
  return cannotMeasure(code, logMasker(plan.secrets)(message), nextStep);
}
