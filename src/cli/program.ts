// Command files declare flags and nothing more. Each loads its workflow only when it runs,
// which keeps --help instant.
import { readdirSync } from 'node:fs';
import { Command } from 'commander';
import { packageVersion } from '../system/paths.ts';
import { EXIT } from '../verdict/exit-codes.ts';

export async function buildProgram(): Promise<Command> {
  const program = new Command('cwv-harness')
    .description('Tells you whether a change really made a site faster or slower, and why.')
    .version(packageVersion())
    .enablePositionalOptions()
    .showHelpAfterError('Add --help to see what this command takes.')
    .exitOverride(({ exitCode, code, message }) => {
      if (exitCode === 0) process.exit(EXIT.ok);
      if (process.argv.includes('--json') && code !== 'commander.help') {
        const error = { code: 'BAD_COMMAND_LINE', message, nextStep: 'Run it with --help.' };
        console.log(JSON.stringify({ error }, null, 2));
      }
      process.exit(EXIT.usage);
    });
  for (const file of readdirSync(new URL('commands', import.meta.url))) {
    if (!file.endsWith('.d.ts')) (await import(`./commands/${file}`)).register(program);
  }
  return program;
}
