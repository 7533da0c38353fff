import type { Command } from 'commander';
import { EXIT } from '../../verdict/exit-codes.ts';
import { answerWith } from '../command.ts';
import { FLAG } from '../shared-flags.ts';

export function register(program: Command): void {
  const command = program
    .command('doctor')
    .description('check the browser, config, git, build, servers, pages and this machine')
    .option(...FLAG.config);
  answerWith<{ config?: string }>(command, ['doctor', 'doctor --json'], async (flags, context) => {
    const { doctor } = await import('../../setup/doctor/doctor.ts');
    const { doctorClosingLine, doctorText } = await import('../../report/setup/project-text.ts');
    const result = await doctor(flags, context);
    return {
      json: result,
      text: (colors) => doctorText(result, colors),
      exitCode: result.ok ? EXIT.ok : EXIT.failed,
      closingLine: doctorClosingLine(result),
    };
  });
}
