import type { Command } from 'commander';
import type { RunOptions } from '../../experiments/run.ts';
import { answerWith } from '../command.ts';
import { FLAG } from '../shared-flags.ts';

export function register(program: Command): void {
  const command = program
    .command('run')
    .description('run a registered experiment as a counted trial: PROMOTE or ITERATE')
    .requiredOption(...FLAG.experiment)
    .option('--candidate <ref>', 'a git ref (default: the working tree)')
    .option(...FLAG.keepLhr)
    .option(...FLAG.config);
  answerWith<RunOptions>(command, ['run --experiment 0001'], async (flags, context) => {
    const { runExperiment } = await import('../../experiments/run.ts');
    const { trialAnswer } = await import('../trial-answer.ts');
    return trialAnswer(await runExperiment(flags, context));
  });
}
