import { dirname } from 'node:path';
import type { Command } from 'commander';
import type { AuditOptions } from '../../audit/options.ts';
import { usageError } from '../../system/errors.ts';
import { answerWith } from '../command.ts';
import { commaList, wholeNumber } from '../flag-values.ts';
import { FLAG } from '../shared-flags.ts';
import { reportLines } from '../short-path.ts';

const EXAMPLES = [
  'audit                                   the working tree',
  'audit --url https://example.com --pages /,/pricing',
  'audit dist --viewports phone --json',
];

export function register(program: Command): void {
  const command = program
    .command('audit')
    .description('check one site for speed, accessibility and agent readiness')
    .argument('[site]', 'a URL, a folder or a git ref (default: the working tree)')
    .option('--url <site>', 'the same as giving the site')
    .option(...FLAG.pages('audit'))
    .option(...FLAG.viewports('phone,desktop'))
    .option('--categories <names>', 'perf, accessibility (default: both)', commaList)
    .option(...FLAG.filter)
    .option('--loads <n>', 'timed loads of each test (default: 3)', wholeNumber)
    .option('--ai-summary', 'send the numbers, and nothing else, to `claude` for a summary')
    .option(...FLAG.out('audit-results'))
    .option(...FLAG.keepOldResults)
    .option(...FLAG.config)
    .option(...FLAG.ignoreHttpsErrors);

  answerWith<AuditOptions>(command, EXAMPLES, async (flags, context, [site]) => {
    if (site && flags.url) {
      throw usageError('BAD_OPTION', 'Two sites were given.', 'To compare them, use `compare`.');
    }
    const { audit } = await import('../../audit/audit.ts');
    const { auditClosingLine, auditText } = await import('../../report/single-site/terminal.ts');
    const report = await audit({ ...flags, url: flags.url ?? site }, context);
    return {
      json: report,
      text: (colors) =>
        `${auditText(report, colors)}\n\n${reportLines(dirname(report.meta.runDir))}`,
      exitCode: report.summary.exitCode,
      closingLine: auditClosingLine(report),
    };
  });
}
