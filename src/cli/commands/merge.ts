import { dirname } from 'node:path';
import type { Command } from 'commander';
import type { MergeOptions } from '../../compare/runs/merge.ts';
import { answerWith } from '../command.ts';
import { FLAG } from '../shared-flags.ts';

const EXAMPLES = [
  'merge shard-1 shard-2 shard-3',
  'merge downloads                         every shard in that folder',
];

export function register(program: Command): void {
  const command = program
    .command('merge')
    .description('join the shards of `compare --shard` into one report')
    .argument('<dirs...>', "each shard's folder, or a folder of them")
    .option(...FLAG.out('compare-results'))
    .option(...FLAG.keepOldResults);

  answerWith<Omit<MergeOptions, 'dirs'>>(command, EXAMPLES, async (flags, context, dirs) => {
    const { merge } = await import('../../compare/runs/merge.ts');
    const { reportAnswer } = await import('../report-answer.ts');
    const report = await merge({ ...flags, dirs }, context);
    return reportAnswer(report, dirname(report.meta.runDir));
  });
}
