import type { Command } from 'commander';
import type { CostOptions } from '../../compare/cost.ts';
import { answerWith } from '../command.ts';
import { commaList, wholeNumber } from '../flag-values.ts';

const EXAMPLES = ["cost chat-widget.js '*.woff2'", 'cost --url localhost:3000'];

export function register(program: Command): void {
  const command = program
    .command('cost [patterns...]')
    .description('measure what some requests cost; with no pattern, rank the third parties')
    .option('--url <site>', 'a URL, a folder or a git ref (default: the working tree)')
    .option('--pages <paths>', 'pages to measure, such as /,/pricing', commaList)
    .option('--viewports <names>', 'phone, tablet, desktop (default: phone)', commaList)
    .option('--filter <tests>', 'a pattern, a list or a file that names the tests to run')
    .option('--rounds <n>', 'take exactly this many rounds', wholeNumber)
    .option('--config <file>', 'the config file (default: the nearest cwv.config.*)')
    .option('--ignore-https-errors', 'accept self-signed certificates');

  answerWith<CostOptions>(command, EXAMPLES, async (flags, context, patterns) => {
    const { cost } = await import('../../compare/cost.ts');
    const { costsText } = await import('../../report/investigations.ts');
    const costs = await cost({ ...flags, patterns }, context);
    return { json: costs, text: (colors) => costsText(costs, colors) };
  });
}
