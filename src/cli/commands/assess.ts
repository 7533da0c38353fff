import type { Command } from 'commander';
import type { AssessOptions } from '../../setup/assess.ts';
import { EXIT } from '../../verdict/exit-codes.ts';
import { answerWith } from '../command.ts';
import { FLAG } from '../shared-flags.ts';

const EXAMPLES = ['assess', 'assess ab-tests/cart.abtest.ts --url localhost:3000'];

export function register(program: Command): void {
  const command = program
    .command('assess')
    .description('find scenarios that can pass falsely')
    .argument('[files...]', 'scenario files or folders (default: all scenarios)')
    .option('--url <site>', 'also run them once on a URL, a folder, or . for the working tree')
    .option(...FLAG.config)
    .option(...FLAG.ignoreHttpsErrors);

  type Flags = AssessOptions & { url?: string };
  answerWith<Flags>(command, EXAMPLES, async ({ url, ...options }, context, files) => {
    const { assess } = await import('../../setup/assess.ts');
    const { assessmentText } = await import('../../report/setup/scenario-text.ts');
    const { countOf } = await import('../../report/format.ts');
    const assessment = await assess({ ...options, files, site: url }, context);
    const { length } = assessment.findings;
    return {
      json: assessment,
      text: (colors) => assessmentText(assessment, colors),
      ...(length > 0 && {
        exitCode: EXIT.failed,
        closingLine: `FAILED: ${countOf(length, 'finding')}`,
      }),
    };
  });
}
