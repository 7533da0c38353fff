import { type Command, InvalidArgumentError, Option } from 'commander';
import type { CompareCommandsOptions } from '../../lab/compare-commands.ts';
import type { LabLocation } from '../../lab/filed/folder.ts';
import type { RunLabOptions } from '../../lab/filed/run-lab.ts';
import type { AddVariantOptions, NewLabOptions } from '../../lab/filed/scaffold.ts';
import { EXIT } from '../../verdict/exit-codes.ts';
import { answerWith } from '../command.ts';
import { commaList, duration, wholeNumber } from '../flag-values.ts';
import { FLAG } from '../shared-flags.ts';

interface LimitFlags {
  timeout?: number;
  maxOutput?: number;
  strict?: boolean;
}

const DIR_OPTION = ['--dir <folder>', 'where labs are kept (default: harness-lab)'] as const;

export function register(program: Command): void {
  const lab = program
    .command('lab')
    .description('compare commands, implementations or prompts, with the same statistics');
  registerCompare(lab);
  registerNew(lab);
  registerAdd(lab);
  registerRun(lab);
  registerViews(lab);
}

function registerCompare(lab: Command): void {
  const command = lab
    .command('compare')
    .description('compare each command with the first')
    .argument('<commands...>', 'two or more lines for the shell, each in quotes')
    .option('--higher <metrics>', 'printed metrics that are better when higher', commaList)
    .option('--lower <metrics>', 'printed metrics that are better when lower', commaList)
    .option('--prepare <command>', 'run untimed before every run; once, or once per command', each)
    .option(...FLAG.rounds)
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
      const { exitCodeOfComparison } = await import('../../verdict/variants/command-comparison.ts');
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

function registerNew(lab: Command): void {
  const command = lab
    .command('new')
    .description('start a filed lab: a question, criteria and a folder for each variant')
    .argument('<slug>', 'a short name')
    .option('--question <text>', 'what the lab should answer')
    .addOption(
      new Option('--mode <mode>', 'judge variants at once, or one after another')
        .choices(['parallel', 'iterate'])
        .default('parallel'),
    )
    .option('--criterion <text>', 'what a variant must meet; may be repeated', each)
    .option('--command <command>', 'make a variant that runs this; may be repeated', each)
    .option('--cases <file>', 'a CSV or JSON Lines file of inputs, to copy into the lab')
    .option(...DIR_OPTION);
  answerWith<NewLabOptions & { criterion?: string[]; command?: string[] }>(
    command,
    ["lab new cheaper-model --criterion 'correct >= 0.9' --criterion 'cost < v1' --cases qa.csv"],
    async (flags, context, [slug = '']) => {
      const { newLab } = await import('../../lab/filed/scaffold.ts');
      const { scaffoldText } = await import('../../report/lab/ending-text.ts');
      const options = { ...flags, slug, criteria: flags.criterion, commands: flags.command };
      const made = await newLab(options, context);
      return { json: made, text: () => scaffoldText(made, context.cwd, ['hypothesis.md']) };
    },
  );
}

function registerAdd(lab: Command): void {
  const command = onLab(lab, 'add', 'add a variant')
    .option('--title <text>', 'what it does differently')
    .option('--command <command>', 'what its script runs')
    .option('--from <variant>', "start from a copy of this variant's artifact folder");
  answerWith<AddVariantOptions>(
    command,
    ["lab add --from v2 --title 'a shorter prompt'"],
    async (flags, context, [name]) => {
      const { addVariant } = await import('../../lab/filed/scaffold.ts');
      const { scaffoldText } = await import('../../report/lab/ending-text.ts');
      const made = await addVariant({ ...flags, lab: name }, context);
      return { json: made, text: () => scaffoldText(made, context.cwd) };
    },
  );
}

function registerRun(lab: Command): void {
  const command = onLab(lab, 'run', 'measure the variants that have no verdict, or resume')
    .option('--jobs <n>', 'overlap this many runs, unless time is compared', wholeNumber)
    .option('--max-runs <n>', 'refuse a plan of more runs than this (default: 1000)', wholeNumber)
    .option('--again <variants>', 'measure these afresh; each counts as another try', commaList);
  answerWith<RunLabOptions & LimitFlags>(
    withLimits(command),
    ['lab run', 'lab run cheaper-model --jobs 4'],
    async (flags, context, [name]) => {
      const { runLab } = await import('../../lab/filed/run-lab.ts');
      const { exitCodeOfLab } = await import('../../verdict/variants/result.ts');
      const { labEnding } = await import('../../report/lab/ending-text.ts');
      const result = await runLab({ ...flags, ...limitsOf(flags), lab: name }, context);
      return {
        json: result,
        text: (colors) => labEnding(result, colors, context.cwd),
        exitCode: exitCodeOfLab(result, flags),
        closingLine: result.outcome === 'failure' ? 'FAILED: no variant passed' : undefined,
      };
    },
  );
}

function registerViews(lab: Command): void {
  const views = {
    status: 'show where a lab stands',
    report: 'write REPORT.html and each verdict.md again',
  };
  for (const [view, description] of Object.entries(views)) {
    const command = onLab(lab, view, description);
    answerWith<LabLocation>(command, [`lab ${view}`], async (flags, context, [name]) => {
      const { labReport, labStatus } = await import('../../lab/filed/lab-report.ts');
      const { labEnding } = await import('../../report/lab/ending-text.ts');
      const isReport = view === 'report';
      const result = await (isReport ? labReport : labStatus)({ ...flags, lab: name }, context);
      const reportFrom = isReport ? context.cwd : undefined;
      return { json: result, text: (colors) => labEnding(result, colors, reportFrom) };
    });
  }
}

function onLab(lab: Command, name: string, description: string): Command {
  return lab
    .command(name)
    .description(description)
    .argument('[lab]', "a lab's folder or slug (default: the newest)")
    .option(...DIR_OPTION);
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
