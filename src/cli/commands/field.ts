import type { Command } from 'commander';
import { problemText } from '../../system/errors.ts';
import { answerWith } from '../command.ts';
import { FLAG } from '../shared-flags.ts';

export function register(program: Command): void {
  const field = program.command('field').description("keep a record of real users' vitals");
  const subcommand = (name: string, description: string) =>
    field
      .command(name)
      .description(description)
      .option(...FLAG.config);

  answerWith<{ config?: string; dryRun?: boolean }>(
    subcommand('snapshot', 'append the latest p75s from your RUM command or CrUX').option(
      '--dry-run',
      'ask the sources, but write nothing',
    ),
    ['field snapshot --dry-run', 'field snapshot'],
    async (flags, context) => {
      const { takeFieldSnapshot } = await import('../../field/snapshot.ts');
      const { snapshotText } = await import('../../report/real-users/record-text.ts');
      const result = await takeFieldSnapshot(flags, context);
      return {
        json: result,
        text: (colors) => snapshotText(result, colors),
        exitCode: result.exitCode,
        closingLine: result.sources
          .flatMap(({ problem }) => problem ?? [])
          .map(problemText)
          .join('\n'),
      };
    },
  );

  answerWith<{ config?: string }>(
    subcommand('show', 'show the latest p75s on record; with --json, all of them'),
    ['field show'],
    async (flags, context) => {
      const { loadProject } = await import('../../config/load.ts');
      const { readFieldRecord } = await import('../../field/record.ts');
      const { fieldRecordText } = await import('../../report/real-users/record-text.ts');
      const series = await readFieldRecord((await loadProject(context.cwd, flags.config)).root);
      return {
        json: { schemaVersion: 1, series },
        text: (colors) => fieldRecordText(series, colors),
      };
    },
  );
}
