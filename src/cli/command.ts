import type { Command } from 'commander';
import type { Colors } from '../report/terminal-text.ts';
import type { RunContext } from '../system/context.ts';

/** What a command has to say. Only one of `json` and `text` is printed. */
export interface Answer {
  json: unknown;
  text: (colors: Colors) => string;
  exitCode?: number;
  /** The last line on stderr, such as `FAILED: 1 perf regression`. */
  closingLine?: string;
}

/** Gives a command what all of them share: `--json`, `--verbose`, examples, errors, Ctrl-C. */
export function answerWith<Flags>(
  command: Command,
  examples: string[],
  work: (flags: Flags, context: RunContext, args: string[]) => Promise<Answer>,
): void {
  const exampleLines = examples.map((example) => `  cwv-harness ${example}`).join('\n');
  command
    .option('--json', 'print the result as JSON, and nothing else, on stdout')
    .option('--verbose', 'show stack traces')
    .addHelpText('after', `\nExample${examples.length > 1 ? 's' : ''}:\n${exampleLines}`)
    .action(async () => {
      const { execute } = await import('./execute.ts');
      const { json, verbose, ...flags } = command.opts();
      await execute({ json, verbose }, (context) => work(flags as Flags, context, command.args));
    });
}
