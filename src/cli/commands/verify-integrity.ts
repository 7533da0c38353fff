import type { Command } from 'commander';
import type { IntegrityOptions } from '../../experiments/integrity.ts';
import { EXIT } from '../../verdict/exit-codes.ts';
import { answerWith } from '../command.ts';
import { FLAG } from '../shared-flags.ts';

export function register(program: Command): void {
  const command = program
    .command('verify-integrity')
    .description('check that the ledgers, page split, gates and stored trials are as written')
    .option('--deep', 'grade every trial again from its raw samples')
    .option('--restore', 'first put back lost or edited ledger records')
    .option(...FLAG.config);
  answerWith<IntegrityOptions>(command, ['verify-integrity'], async (flags, context) => {
    const { verifyIntegrity } = await import('../../experiments/integrity.ts');
    const { integrityText } = await import('../../report/experiments/record-text.ts');
    const result = await verifyIntegrity(flags, context);
    return {
      json: result,
      text: (colors) => integrityText(result, colors),
      exitCode: result.ok ? EXIT.ok : EXIT.failed,
      closingLine: result.ok ? '' : 'FAILED: the record is not as it was written',
    };
  });
}
