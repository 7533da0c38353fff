import type { Command } from 'commander';
import type { AcceptOptions } from '../../compare/accept.ts';
import { answerWith } from '../command.ts';
import { FLAG } from '../shared-flags.ts';

const EXAMPLES = [
  'accept --reason "New brand colours"',
  'accept --filter checkout --reason "The form has a second step now"',
];

export function register(program: Command): void {
  const command = program
    .command('accept')
    .description("record the last run's differences as intended, in a file to commit")
    .requiredOption('--reason <text>', 'why they are intended')
    .option('--filter <tests>', 'a pattern, a list or a file that names the tests to accept')
    .option('--out <dir>', 'where the results are (default: compare-results)')
    .option(...FLAG.config);

  answerWith<AcceptOptions>(command, EXAMPLES, async (flags, context) => {
    const { accept } = await import('../../compare/accept.ts');
    const { acceptText } = await import('../../report/accept-text.ts');
    const result = await accept(flags, context);
    return { json: result, text: (colors) => acceptText(result, colors) };
  });
}
