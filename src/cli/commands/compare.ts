import { dirname } from 'node:path';
import type { Command } from 'commander';
import type { CompareOptions } from '../../compare/options.ts';
import { usageError } from '../../system/errors.ts';
import { answerWith } from '../command.ts';
import { commaList, duration, shard, wholeNumber } from '../flag-values.ts';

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
    .option('--pages <paths>', 'pages to compare, such as /,/pricing', commaList)
    .option('--viewports <names>', 'phone, tablet, desktop (default: phone,desktop)', commaList)
    .option('--categories <names>', 'perf, visreg, accessibility (default: all)', commaList)
    .option('--filter <tests>', 'a pattern, a list or a file that names the tests to run')
    .option('--rounds <n>', 'take exactly this many rounds', wholeNumber)
    .option('--quick', 'phone, timing only, at most 16 rounds')
    .option('--metric <name>', 'go on until this metric is settled, such as lcp')
    .option('--max-time <time>', 'spend at most this long, such as 10m', duration)
    .option('--strict', 'exit 4 when something is undecided')
    .option('--shard <share>', 'take one share of the tests, such as 2/8; see merge', shard)
    .option('--out <dir>', 'where results go (default: compare-results)')
    .option('--keep-old-results', 'keep every run, not just the last 20')
    .option('--config <file>', 'the config file (default: the nearest cwv.config.*)')
    .option('--ignore-https-errors', 'accept self-signed certificates')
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
