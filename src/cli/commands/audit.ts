import { dirname, join, relative } from 'node:path';
import type { Command } from 'commander';
import type { AuditOptions } from '../../audit/options.ts';
import { usageError } from '../../system/errors.ts';
import { answerWith } from '../command.ts';
import { commaList, wholeNumber } from '../flag-values.ts';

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
    .option('--pages <paths>', 'pages to audit, such as /,/pricing', commaList)
    .option('--viewports <names>', 'phone, tablet, desktop (default: phone,desktop)', commaList)
    .option('--categories <names>', 'perf, accessibility (default: both)', commaList)
    .option('--filter <tests>', 'a pattern, a list or a file that names the tests to run')
    .option('--loads <n>', 'timed loads of each test (default: 3)', wholeNumber)
    .option('--ai-summary', 'send the numbers, and nothing else, to `claude` for a summary')
    .option('--out <dir>', 'where results go (default: audit-results)')
    .option('--keep-old-results', 'keep every run, not just the last 20')
    .option('--config <file>', 'the config file (default: the nearest cwv.config.*)')
    .option('--ignore-https-errors', 'accept self-signed certificates');

  answerWith<AuditOptions>(command, EXAMPLES, async (flags, context, [site]) => {
    if (site && flags.url) {
      throw usageError('BAD_OPTION', 'Two sites were given.', 'To compare them, use `compare`.');
    }
    const { audit } = await import('../../audit/audit.ts');
    const { auditClosingLine, auditText } = await import('../../report/single-site/terminal.ts');
    const report = await audit({ ...flags, url: flags.url ?? site }, context);
    const paths = ['report.html', 'report.json']
      .map((name) => join(dirname(report.meta.runDir), name))
      .map(
        (path) => `Report: ${relative('.', path).startsWith('..') ? path : relative('.', path)}`,
      );
    return {
      json: report,
      text: (colors) => `${auditText(report, colors)}\n\n${paths.join('\n')}`,
      exitCode: report.summary.exitCode,
      closingLine: auditClosingLine(report),
    };
  });
}
