import type { Command } from 'commander';
import { answerWith } from '../command.ts';

export function register(program: Command): void {
  const command = program
    .command('mcp')
    .description('serve a coding agent over MCP, on stdin and stdout, until it disconnects');
  // All that it prints on stdout is the protocol's JSON, with or without --json.
  answerWith(
    command,
    ['mcp    as the command of a stdio server in your client'],
    async (_, context) => {
      const { serveMcp } = await import('../../mcp/serve.ts');
      if (process.stdin.isTTY) {
        const message = 'Waiting for an MCP client on stdin. See docs/agents.md; Ctrl-C stops it.';
        context.onProgress({ kind: 'note', message });
      }
      await serveMcp(context);
      return { json: undefined, text: () => '' };
    },
  );
}
