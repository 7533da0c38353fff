import type { Command } from 'commander';
import type { CostOptions } from '../../compare/cost.ts';
import { answerWith } from '../command.ts';
import { FLAG } from '../shared-flags.ts';

const EXAMPLES = ["cost chat-widget.js '*.woff2'", 'cost --url localhost:3000'];

export function register(program: Command): void {
  const command = program
    .command('cost')
    .argument('[patterns...]', 'parts of addresses, blocked together; * stands for any text')
    .description('measure what some requests cost; with no pattern, rank the third parties')
    .option('--url <site>', 'a URL, a folder or a git ref (default: the working tree)')
    .option(...FLAG.pages('measure'))
    .option(...FLAG.viewports('phone'))
    .option(...FLAG.filter)
    .option(...FLAG.rounds)
    .option(...FLAG.config)
    .option(...FLAG.ignoreHttpsErrors);

  answerWith<CostOptions>(command, EXAMPLES, async (flags, context, patterns) => {
    const { cost } = await import('../../compare/cost.ts');
    const { costsText } = await import('../../report/investigations.ts');
    const costs = await cost({ ...flags, patterns }, context);
    return { json: costs, text: (colors) => costsText(costs, colors) };
  });
}
