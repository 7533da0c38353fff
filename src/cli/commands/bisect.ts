import type { Command } from 'commander';
import type { BisectOptions } from '../../compare/bisect/bisect.ts';
import { answerWith } from '../command.ts';
import { commaList } from '../flag-values.ts';
import { FLAG } from '../shared-flags.ts';

const EXAMPLES = ['bisect v2.0.0 main', 'bisect v2.0.0 HEAD --metric tbt --pages /search'];

export function register(program: Command): void {
  const command = program
    .command('bisect <good> <bad>')
    .description('find the commit that made a metric worse')
    .option('--metric <name>', 'the metric that got worse (default: lcp)')
    .option(
      '--pages <paths>',
      'pages to look at; the search follows the one that changed most',
      commaList,
    )
    .option(...FLAG.viewports('phone'))
    .option(...FLAG.filter)
    .option(...FLAG.config);

  answerWith<BisectOptions>(command, EXAMPLES, async (flags, context, [good = '', bad = '']) => {
    const { bisect } = await import('../../compare/bisect/bisect.ts');
    const { bisectionText } = await import('../../report/investigations.ts');
    const found = await bisect({ ...flags, good, bad }, context);
    return { json: found, text: (colors) => bisectionText(found, colors) };
  });
}
