import type { Command } from 'commander';
import type { MeasureOptions } from '../../compare/measure.ts';
import { EXIT } from '../../verdict/exit-codes.ts';
import { answerWith } from '../command.ts';
import { FLAG } from '../shared-flags.ts';

const EXAMPLES = ['measure --pages /pricing --rounds 10', 'measure v2.1.0 --save runs.jsonl'];

export function register(program: Command): void {
  const command = program
    .command('measure [baseline] [candidate]')
    .description('explore timings alone, with no pass or fail; the sides are as for compare')
    .option(...FLAG.pages('measure'))
    .option(...FLAG.viewports('phone,desktop'))
    .option(...FLAG.filter)
    .option(...FLAG.rounds)
    .option('--quick', 'phone, at most 16 rounds')
    .option('--save <file>', 'write every sample to this file, as JSON lines')
    .option(...FLAG.config)
    .option(...FLAG.ignoreHttpsErrors);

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
