import type { Command } from 'commander';
import type { DiscoverOptions } from '../../setup/discover/discover.ts';
import { EXIT } from '../../verdict/exit-codes.ts';
import { answerWith } from '../command.ts';
import { duration, wholeNumber } from '../flag-values.ts';
import { FLAG } from '../shared-flags.ts';

const EXAMPLES = [
  'discover                     build and serve the working tree, then crawl it',
  'discover localhost:3000 --dry-run',
];

export function register(program: Command): void {
  const command = program
    .command('discover')
    .description('crawl a site and write one scenario for each of its templates')
    .argument('[url]', 'a URL, a folder or a git ref (default: the working tree)')
    .option('--max-pages <n>', 'open at most this many pages (default: 60)', wholeNumber)
    .option('--max-time <time>', 'crawl for at most this long (default: 40s)', duration)
    .option('--max-scenarios <n>', 'write at most this many (default: 12)', wholeNumber)
    .option('--dry-run', 'print the scenarios, and write nothing')
    .option(...FLAG.config)
    .option(...FLAG.ignoreHttpsErrors);

  type Flags = DiscoverOptions & { maxTime?: number };
  answerWith<Flags>(command, EXAMPLES, async ({ maxTime, ...options }, context, [site]) => {
    const { discover } = await import('../../setup/discover/discover.ts');
    const { discoveryText } = await import('../../report/setup/scenario-text.ts');
    const discovery = await discover({ ...options, site, maxTimeMs: maxTime }, context);
    const { templates } = discovery;
    const allFailed =
      templates.length > 0 && templates.every(({ outcome }) => outcome === 'failed');
    return {
      json: discovery,
      text: (colors) => discoveryText(discovery, colors),
      ...(allFailed && {
        exitCode: EXIT.failed,
        closingLine: 'FAILED: no scenario passed its trial run',
      }),
    };
  });
}
