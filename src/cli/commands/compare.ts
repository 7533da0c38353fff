import { dirname } from 'node:path';
import type { Command } from 'commander';
import type { CompareOptions } from '../../compare/options.ts';
import { usageError } from '../../system/errors.ts';
import { answerWith } from '../command.ts';
import { commaList, duration, shard } from '../flag-values.ts';
import { FLAG } from '../shared-flags.ts';

interface Flags extends CompareOptions {
  controlURL?: string;
  experimentURL?: string;
  maxTime?: number;
}

const EXAMPLES = [
  'compare                                 the working tree against its base branch',
  'compare dist-old dist-new --pages /,/pricing',
  'compare localhost:3000 localhost:3001 --quick',
];

export function register(program: Command): void {
  const command = program
    .command('compare')
    .description('tell whether the candidate is slower, looks different or is less accessible')
    .argument('[baseline]', 'a URL, a folder or a git ref (default: the base branch)')
    .argument('[candidate]', 'a URL, a folder or a git ref (default: the working tree)')
    .option(...FLAG.pages('compare'))
    .option(...FLAG.viewports('phone,desktop'))
    .option('--categories <names>', 'perf, visreg, accessibility (default: all)', commaList)
    .option(...FLAG.filter)
    .option(...FLAG.rounds)
    .option('--quick', 'phone, timing only, at most 16 rounds')
    .option('--sample-all', 'also sample the pages that did not change')
    .option('--metric <name>', 'go on until this metric is settled, such as lcp')
    .option('--max-time <time>', 'spend at most this long, such as 10m', duration)
    .option('--strict', 'exit 4 when something is undecided')
    .option('--shard <share>', 'take one share of the tests, such as 2/8; see merge', shard)
    .option(...FLAG.out('compare-results'))
    .option(...FLAG.keepOldResults)
    .option(...FLAG.config)
    .option(...FLAG.ignoreHttpsErrors)
    .option('--controlURL <url>', 'the same as giving the baseline')
    .option('--experimentURL <url>', 'the same as giving the candidate');

  answerWith<Flags>(command, EXAMPLES, async (flags, context, args) => {
    const { controlURL, experimentURL, maxTime, ...options } = flags;
    const baseline = controlURL ?? args.shift();
    const candidate = experimentURL ?? args.shift();
    if (args.length > 0) {
      const nextStep =
        'Give each side once: as an argument, or with --controlURL or --experimentURL.';
      throw usageError('BAD_OPTION', 'More than two sides were given.', nextStep);
    }
    const { compare } = await import('../../compare/compare.ts');
    const { reportAnswer } = await import('../report-answer.ts');
    const report = await compare({ ...options, baseline, candidate, maxTimeMs: maxTime }, context);
    return reportAnswer(report, dirname(report.meta.runDir));
  });
}
