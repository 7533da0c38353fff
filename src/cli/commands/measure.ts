import type { Command } from 'commander';
import type { MeasureOptions } from '../../compare/measure.ts';
import { EXIT } from '../../verdict/exit-codes.ts';
import { answerWith } from '../command.ts';
import { commaList, wholeNumber } from '../flag-values.ts';

const EXAMPLES = ['measure --pages /pricing --rounds 10', 'measure v2.1.0 --save runs.jsonl'];

export function register(program: Command): void {
  const command = program
    .command('measure [baseline] [candidate]')
    .description('explore timings alone, with no pass or fail; the sides are as for compare')
    .option('--pages <paths>', 'pages to measure, such as /,/pricing', commaList)
    .option('--viewports <names>', 'phone, tablet, desktop (default: phone,desktop)', commaList)
    .option('--filter <tests>', 'a pattern, a list or a file that names the tests to run')
    .option('--rounds <n>', 'take exactly this many rounds', wholeNumber)
    .option('--quick', 'phone, at most 16 rounds')
    .option('--save <file>', 'write every sample to this file, as JSON lines')
    .option('--config <file>', 'the config file (default: the nearest cwv.config.*)')
    .option('--ignore-https-errors', 'accept self-signed certificates');

  answerWith<MeasureOptions>(command, EXAMPLES, async (flags, context, [baseline, candidate]) => {
    const { measure } = await import('../../compare/measure.ts');
    const { explorationText } = await import('../../report/measure.ts');
    const { closingLine } = await import('../../report/terminal.ts');
    const result = await measure({ ...flags, baseline, candidate }, context);
    const hasNumbers =
      result.tests.some(({ rounds }) => rounds > 0) && result.meta.errors.length === 0;
    const isWhole = hasNumbers && result.summary.status !== 'interrupted';
    return {
      json: result,
      text: (colors) => explorationText(result, colors),
      exitCode: hasNumbers ? EXIT.ok : EXIT.cannotMeasure,
      closingLine: isWhole ? undefined : closingLine(result),
    };
  });
}
