import { type Command, Option } from 'commander';
import type { InitOptions } from '../../setup/init/init.ts';
import { answerWith } from '../command.ts';
import { wholeNumber } from '../flag-values.ts';

export function register(program: Command): void {
  const command = program
    .command('init')
    .description('detect how this app is built and served, and write a config')
    .option(
      '--framework <name>',
      'next, remix, react-router, vite, cra, nuxt, sveltekit, astro, angular, gatsby or static',
    )
    .option('--github-workflows', 'write workflows for pull requests, integrity and field data')
    .addOption(
      new Option('--shards <n>', "spread the workflows' comparison over this many machines")
        .argParser(wholeNumber)
        .implies({ githubWorkflows: true }),
    )
    .option('--no-agent-files', 'write no skills, and no block in AGENTS.md or CLAUDE.md')
    .option('--force', 'replace files that exist');
  answerWith<InitOptions>(
    command,
    ['init', 'init --framework astro --force', 'init --github-workflows'],
    async (flags, context) => {
      const { init } = await import('../../setup/init/init.ts');
      const { initText } = await import('../../report/setup/project-text.ts');
      const result = await init(flags, context);
      return { json: result, text: (colors) => initText(result, colors) };
    },
  );
}
