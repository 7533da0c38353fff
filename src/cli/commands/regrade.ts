import type { Command } from 'commander';
import type { RegradeOptions } from '../../experiments/run.ts';
import { answerWith } from '../command.ts';
import { FLAG } from '../shared-flags.ts';

const EXAMPLES = [
  'regrade --experiment 0001 --profile cls     counted as a trial',
  'regrade --experiment 0001                   recover a run that crashed in grading',
];

export function register(program: Command): void {
  const command = program
    .command('regrade')
    .description("grade an experiment's stored samples again, as a new record")
    .requiredOption(...FLAG.experiment)
    .option('--profile <name>', 'the objective (default: the registered one)')
    .option('--raw <folder>', 'such as raw-rerun-1 (default: the latest run that ended)')
    .option(...FLAG.config);
  answerWith<RegradeOptions>(command, EXAMPLES, async (flags, context) => {
    const { regrade } = await import('../../experiments/run.ts');
    const { trialAnswer } = await import('../trial-answer.ts');
    return trialAnswer(await regrade(flags, context));
  });
}
