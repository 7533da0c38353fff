import type { Command } from 'commander';
import { answerWith } from '../command.ts';

export function register(program: Command): void {
  const command = program
    .command('install-browser')
    .description('install a browser to measure with, unless there is one');
  answerWith(command, ['install-browser'], async (_flags, context) => {
    context.signal.throwIfAborted();
    return { json: {}, text: () => '' };
  });
}
