import type { Command } from 'commander';
import { answerWith } from '../command.ts';

export function register(program: Command): void {
  const command = program
    .command('install-browser')
    .description('install a browser to measure with, unless there is one');
  answerWith(command, ['install-browser'], async (_flags, context) => {
    const { installBrowser } = await import('../../setup/install-browser.ts');
    const browser = await installBrowser(context);
    const status = browser.installed ? 'Installed' : 'Already installed';
    return { json: browser, text: () => `${status}: ${browser.path}` };
  });
}
