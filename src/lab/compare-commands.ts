// `lab compare`: commands against each other, with nothing to set up.
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Sampler } from '../sampling/rounds.ts';
import { appendSample } from '../sampling/sample-file.ts';
import type { RunContext } from '../system/context.ts';
import { cannotMeasure, usageError } from '../system/errors.ts';
import { withMachineToItself } from '../system/locks.ts';
import { stateDir } from '../system/paths.ts';
import type { MetricRule } from '../verdict/metric.ts';
import {
  type CommandComparison,
  type ComparedCommand,
  overallVerdict,
  winnerOf,
} from '../verdict/variants/command-comparison.ts';
import { labRule, WALL_TIME } from '../verdict/variants/metric.ts';
import {
  DEFAULT_MAX_ROUNDS,
  DEFAULT_TIMEOUT_MS,
  LONGEST_TIMEOUT_MS,
  MOST_ROUNDS,
  MOST_VARIANTS,
  requireWithin,
} from './limits.ts';
import { maskerOfScripts } from './masking.ts';
import { type Checks, failureOf, measurementOf } from './measurement.ts';
import { race } from './race.ts';
import { type CommandRun, type RunLimits, runCommand, timeEmptyShell } from './run-command.ts';

export interface CompareCommandsOptions extends Partial<RunLimits> {
  /** Lines for the shell. The first is the baseline. */
  commands: string[];
  /** Printed metrics to judge, by the way that is better. */
  higher?: string[];
  lower?: string[];
  /** Runs untimed before every run: one for all commands, or one for each. */
  prepare?: string[];
  rounds?: number;
  maxRounds?: number;
  thresholdPercent?: number;
}

/** Generous, since commands such as `gzip -c` print their result. Only the end is kept. */
const DEFAULT_MAX_OUTPUT_BYTES = 500e6;

export async function compareCommands(
  options: CompareCommandsOptions,
  context: RunContext,
): Promise<CommandComparison> {
  check(options);
  const { commands, rounds, maxRounds = DEFAULT_MAX_ROUNDS } = options;
  const ids = commands.map((_, index) => String.fromCharCode(65 + index)) as [string, ...string[]];
  const rules = rulesOf(options);
  const samplesPath = join(stateDir('lab'), 'last-comparison.jsonl');
  const printed = new Set<string>();
  const checks = checksOf(options);

  return withMachineToItself(context, async () => {
    await writeFile(samplesPath, '');
    const { sampler, shellOverheadMs } = await commandSampler(options, ids, checks, context);
    const standings = await race({
      sides: ids,
      rules,
      sampler,
      rounds,
      maxRounds,
      onSample(sample) {
        appendSample(samplesPath, sample);
        for (const name of Object.keys(sample.metrics)) printed.add(name);
        const message = `Round ${sample.round} of ${rounds ?? `at most ${maxRounds}`}`;
        context.onProgress({ kind: 'status', message: sample.round ? message : 'Warming up' });
      },
    });
    const compared = [...standings].map(([id, standing], index): ComparedCommand => {
      const verdict = index === 0 ? 'baseline' : overallVerdict(Object.values(standing.metrics));
      const command = checks.mask(commands[index] ?? '');
      return { id, command, verdict: standing.failure ? 'failed' : verdict, ...standing };
    });
    return {
      schemaVersion: 1,
      winner: winnerOf(compared),
      commands: compared,
      unjudgedMetrics: [...printed].filter((name) => !Object.hasOwn(rules, name)),
      shellOverheadMs,
      samplesPath,
    };
  });
}

function check(options: CompareCommandsOptions): void {
  const { commands, prepare = [], higher = [], lower = [] } = options;
  if (commands.length < 2 || commands.some((command) => !command.trim())) {
    throw usageError(
      'TOO_FEW_COMMANDS',
      'A comparison needs two or more commands, and none may be empty.',
      "Put each in quotes: cwv-harness lab compare 'node old.js' 'node new.js'",
    );
  }
  requireWithin('The number of commands', commands.length, 2, MOST_VARIANTS);
  requireWithin('--rounds', options.rounds, 1, MOST_ROUNDS);
  requireWithin('--max-rounds', options.maxRounds, 8, MOST_ROUNDS);
  requireWithin('--threshold', options.thresholdPercent, 0, 100);
  requireWithin('--timeout, in ms,', options.timeoutMs, 1, LONGEST_TIMEOUT_MS);
  if (prepare.length > 1 && prepare.length !== commands.length) {
    throw usageError(
      'PREPARE_MISMATCH',
      `--prepare is given ${prepare.length} times for ${commands.length} commands.`,
      'Give it once for all commands, or once for each.',
    );
  }
  const twoWay = higher.find((name) => name === WALL_TIME || lower.includes(name));
  if (twoWay) {
    throw usageError(
      'CONFLICTING_DIRECTION',
      `${twoWay} cannot be better both higher and lower.`,
      'Name it in only one of --higher and --lower.',
    );
  }
}

function rulesOf({ higher = [], lower = [], thresholdPercent }: CompareCommandsOptions) {
  return Object.fromEntries<MetricRule>(
    [WALL_TIME, ...higher, ...lower].map((name) => [
      name,
      labRule(name, higher.includes(name), thresholdPercent),
    ]),
  );
}

function checksOf(options: CompareCommandsOptions): Checks {
  const { commands, higher = [], lower = [] } = options;
  const { timeoutMs = DEFAULT_TIMEOUT_MS, maxOutputBytes = DEFAULT_MAX_OUTPUT_BYTES } = options;
  return {
    required: [...higher, ...lower],
    limits: { timeoutMs, maxOutputBytes },
    mask: maskerOfScripts(commands),
  };
}

async function commandSampler(
  { commands, prepare = [] }: CompareCommandsOptions,
  ids: string[],
  checks: Checks,
  context: RunContext,
) {
  const shellOverheadMs = await timeEmptyShell(context);
  const run = (command: string) =>
    runCommand(command, { ...checks.limits, ...context, shellOverheadMs });

  const sampler: Sampler = {
    async measure({ order }, record) {
      for (const id of order) {
        const index = ids.indexOf(id);
        const preparation = prepare[index] ?? prepare[0];
        if (preparation) requirePrepared(await run(preparation), checks);
        record(id, measurementOf(await run(commands[index] ?? ''), checks));
      }
    },
  };
  return { sampler, shellOverheadMs };
}

function requirePrepared(run: CommandRun, checks: Checks): void {
  const failure = failureOf(run, checks);
  if (!failure) return;
  throw cannotMeasure('PREPARE_FAILED', `--prepare failed. ${failure.message}`, failure.nextStep);
}
