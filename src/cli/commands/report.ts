import type { Command } from 'commander';
import { answerWith } from '../command.ts';
import { shortPath } from '../short-path.ts';

const EXAMPLES = [
  'report                                  the latest run in compare-results',
  'report compare-results/2027-01-04T12-00-00-Ab3dEf',
  'report --no-pictures --out public.html',
];

export function register(program: Command): void {
  const command = program
    .command('report')
    .description('write the HTML report of a stored run again, changing no verdict')
    .argument(
      '[dir]',
      "a run's or an audit's folder, or an output folder (default: compare-results)",
    )
    .option('--no-pictures', 'leave out screenshots and filmstrips, as for signed-in pages')
    .option('--out <file>', "write this one file, and leave the run's own report as it is");

  answerWith<{ pictures: boolean; out?: string }>(
    command,
    EXAMPLES,
    async (flags, context, [dir]) => {
      const { renderStoredRun } = await import('../../compare/runs/render-stored-run.ts');
      const { inertLine } = await import('../../report/terminal-text.ts');
      const { headline, files } = await renderStoredRun({ ...flags, dir }, context);
      const lines = files.map((file) => `Report: ${shortPath(file)}`);
      return {
        json: { schemaVersion: 1, headline, files },
        text: (colors) => [colors.bold(inertLine(headline)), ...lines].join('\n'),
      };
    },
  );
}
