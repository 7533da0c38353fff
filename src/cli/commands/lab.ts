import { type Command, InvalidArgumentError } from 'commander';
import type { CompareCommandsOptions } from '../../lab/compare-commands.ts';
import { EXIT } from '../../verdict/exit-codes.ts';
import { answerWith } from '../command.ts';
import { commaList, duration, wholeNumber } from '../flag-values.ts';

interface LimitFlags {
  timeout?: number;
  maxOutput?: number;
  strict?: boolean;
}

export function register(program: Command): void {
  const lab = program
    .command('lab')
    .description('compare commands, implementations or prompts, with the same statistics');
  registerCompare(lab);
}

function registerCompare(lab: Command): void {
  const command = lab
    .command('compare')
    .description('compare each command with the first')
    .argument('<commands...>', 'two or more lines for the shell, each in quotes')
    .option('--higher <metrics>', 'printed metrics that are better when higher', commaList)
    .option('--lower <metrics>', 'printed metrics that are better when lower', commaList)
    .option('--prepare <command>', 'run untimed before every run; once, or once per command', each)
    .option('--rounds <n>', 'take exactly this many rounds', wholeNumber)
    .option('--max-rounds <n>', 'stop by this round (default: 40)', wholeNumber)
    .option('--threshold <percent>', 'the smallest change that matters (default: 3%)', amount('%'))
    .option('--fail-if-worse', 'exit with 1 when a command is worse than the first');
  type Flags = CompareCommandsOptions & LimitFlags & { threshold?: number; failIfWorse?: boolean };
  answerWith<Flags>(
    withLimits(command),
    [
      "lab compare 'node old.js' 'node new.js'",
      "lab compare './pack.sh 1' './pack.sh 9' --lower bytes",
    ],
    async (flags, context, commands) => {
      const { compareCommands } = await import('../../lab/compare-commands.ts');
      const { exitCodeOfComparison } = await import('../../verdict/command-comparison.ts');
      const view = await import('../../report/lab/comparison-text.ts');
      const options = { ...flags, ...limitsOf(flags), commands, thresholdPercent: flags.threshold };
      const comparison = await compareCommands(options, context);
      const exitCode = exitCodeOfComparison(comparison, flags);
      return {
        json: comparison,
        text: (colors) => view.comparisonText(comparison, colors),
        exitCode,
        closingLine: exitCode === EXIT.failed ? view.comparisonFailure(comparison) : undefined,
      };
    },
  );
}

function withLimits(command: Command): Command {
  return command
    .option('--timeout <time>', 'stop a run after this long (default: 5m)', duration)
    .option('--max-output <megabytes>', 'stop a run that prints more than this', amount('MB'))
    .option('--strict', 'exit with 4 when the data cannot tell');
}

function limitsOf({ timeout, maxOutput }: LimitFlags) {
  return { timeoutMs: timeout, maxOutputBytes: maxOutput && maxOutput * 1e6 };
}

function each(text: string, earlier: string[] = []): string[] {
  return [...earlier, text];
}

/** A number, with or without its unit. */
function amount(unit: string) {
  return (text: string): number => {
    const number = new RegExp(`^(\\d*\\.?\\d+) *(${unit})?$`, 'i').exec(text.trim())?.[1];
    if (!number) throw new InvalidArgumentError(`Give a number such as 5 or 5${unit}.`);
    return Number(number);
  };
}
