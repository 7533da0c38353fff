import { join } from 'node:path';
import type { Command } from 'commander';
import type { SelftestOptions } from '../../experiments/selftest.ts';
import { EXIT } from '../../verdict/exit-codes.ts';
import { answerWith } from '../command.ts';
import { wholeNumber } from '../flag-values.ts';
import { FLAG } from '../shared-flags.ts';

export function register(program: Command): void {
  const command = program
    .command('selftest')
    .description('run the battery on a build against itself, which must show no edge')
    .option('--ref <ref>', 'a git ref, or . for the working tree (default: HEAD)')
    .option('--profile <name>', 'the objective whose metric is checked (default: lcp)')
    .option('--rounds <n>', 'rounds for each test', wholeNumber)
    .option(...FLAG.config);
  answerWith<SelftestOptions>(command, ['selftest'], async (flags, context) => {
    const { selftest } = await import('../../experiments/selftest.ts');
    const { selftestText } = await import('../../report/experiments/grade-text.ts');
    const result = await selftest(flags, context);
    const report = join(result.dir, 'report.html');
    return {
      json: result,
      text: (colors) => `${selftestText(result, colors)}\n\nReport: ${report}`,
      exitCode: result.ok ? EXIT.ok : EXIT.failed,
      closingLine: result.ok ? '' : 'FAILED: a build differs from itself',
    };
  });
}
