import { relative } from 'node:path';
import type { Command } from 'commander';
import type { LeaderboardOptions } from '../../experiments/leaderboard.ts';
import { answerWith } from '../command.ts';
import { FLAG } from '../shared-flags.ts';

export function register(program: Command): void {
  const command = program
    .command('leaderboard')
    .description("list every trial, and whether it still clears today's bar")
    .option('--html [file]', 'also write a page of plots (default: in harness/experiments/)')
    .option(...FLAG.config);
  answerWith<LeaderboardOptions>(
    command,
    ['leaderboard', 'leaderboard --html'],
    async (flags, context) => {
      const { leaderboard } = await import('../../experiments/leaderboard.ts');
      const { leaderboardText } = await import('../../report/experiments/record-text.ts');
      const board = await leaderboard(flags, context);
      const page = board.html ? `\n\nReport: ${relative('.', board.html)}` : '';
      return { json: board, text: (colors) => leaderboardText(board, colors) + page };
    },
  );
}
