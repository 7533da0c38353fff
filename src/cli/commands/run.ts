import type { Command } from 'commander';
import type { RunOptions } from '../../experiments/run.ts';
import { answerWith } from '../command.ts';

export function register(program: Command): void {
  const command = program
    .command('run')
    .description('run a registered experiment as a counted trial: PROMOTE or ITERATE')
    .requiredOption('--experiment <NNNN>', 'its number or name')
    .option('--candidate <ref>', 'a git ref (default: the working tree)')
    .option('--keep-lhr', "with the Lighthouse sampler, keep Lighthouse's reports")
    .option('--config <file>', 'the config file');
  answerWith<RunOptions>(command, ['run --experiment 0001'], async (flags, context) => {
    const { runExperiment } = await import('../../experiments/run.ts');
    const { trialAnswer } = await import('../trial-answer.ts');
    return trialAnswer(await runExperiment(flags, context));
  });
}
