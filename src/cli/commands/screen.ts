import { relative } from 'node:path';
import type { Command } from 'commander';
import { answerWith } from '../command.ts';
import { FLAG } from '../shared-flags.ts';

export function register(program: Command): void {
  const command = program
    .command('screen')
    .description('start a GO/NO-GO analysis of an idea, before it costs a trial')
    .requiredOption('--name <slug>', 'such as inline-critical-css')
    .option(...FLAG.config);
  answerWith<{ name: string }>(
    command,
    ['screen --name inline-critical-css'],
    async (flags, context) => {
      const { screen } = await import('../../experiments/scaffold.ts');
      const result = await screen(flags, context);
      return {
        json: result,
        text: () =>
          `Wrote ${relative('.', result.file)}\nFill in its criteria before you measure anything.`,
      };
    },
  );
}
