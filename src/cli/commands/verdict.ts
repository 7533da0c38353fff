import type { Command } from 'commander';
import type { VerdictOptions } from '../../experiments/verdict.ts';
import { answerWith } from '../command.ts';
import { FLAG } from '../shared-flags.ts';

const EXAMPLES = [
  'verdict --experiment 0001 --i-accept-the-cost',
  'verdict --experiment 0001 --i-accept-the-cost --ship-date 2027-03-01 --candidate v2.4.0',
];

export function register(program: Command): void {
  const command = program
    .command('verdict')
    .description('check a promoted change on the held-out pages, or against field data')
    .requiredOption(...FLAG.experiment)
    .option('--i-accept-the-cost', 'it is counted as a trial, and shows the held-out pages')
    .option('--ship-date <YYYY-MM-DD>', 'compare field windows before and after this day')
    .option('--candidate <ref>', 'a commit with the promoted files (default: the working tree)')
    .option(...FLAG.keepLhr)
    .option(...FLAG.config);
  answerWith<VerdictOptions>(command, EXAMPLES, async (flags, context) => {
    const { giveVerdict } = await import('../../experiments/verdict.ts');
    const { trialAnswer } = await import('../trial-answer.ts');
    return trialAnswer(await giveVerdict(flags, context));
  });
}
