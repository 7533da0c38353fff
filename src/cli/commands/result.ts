import { type Command, InvalidArgumentError, Option } from 'commander';
import { answerWith } from '../command.ts';
import { wholeNumber } from '../flag-values.ts';

const FORMATS = ['text', 'json', 'markdown', 'junit'] as const;

interface Flags {
  format?: (typeof FORMATS)[number];
  reportUrl?: string;
  title?: string;
  githubComment?: boolean;
  pullRequest?: number;
}

const EXAMPLES = [
  'result                                  the latest run in compare-results',
  'result --format junit > junit.xml',
  'result --format markdown --github-comment >> "$GITHUB_STEP_SUMMARY"',
];

export function register(program: Command): void {
  const command = program
    .command('result')
    .description("print a stored run's verdict again, and exit with its code")
    .argument('[dir]', "a run's folder, or an output folder (default: compare-results)")
    .addOption(
      new Option('--format <name>', 'how to print it (default: text)')
        .choices(FORMATS)
        .conflicts('json'),
    )
    .option('--title <text>', 'in Markdown, what to call this comparison; each has its own comment')
    .option('--report-url <url>', 'in Markdown, link to the full report here', webAddress)
    .option('--github-comment', 'keep one comment on the pull request up to date')
    .option('--pull-request <n>', "the one to comment on (default: the workflow's)", wholeNumber);

  answerWith<Flags>(command, EXAMPLES, async (flags, context, [dir]) => {
    const { readResult } = await import('../../compare/runs/result.ts');
    const { reportAnswer } = await import('../report-answer.ts');
    const { renderMarkdown } = await import('../../report/markdown.ts');
    const { renderJunit } = await import('../../report/junit.ts');
    const report = await readResult({ dir }, context);
    const { runDir, startedAt } = report.meta;

    if (flags.githubComment) {
      const { updateComment } = await import('../../compare/github/comment.ts');
      const render = (maxBytes: number) => renderMarkdown(report, { ...flags, maxBytes });
      const { message } = await updateComment({ ...flags, render }, context);
      context.onProgress({ kind: 'note', message });
    }
    const answer = reportAnswer(report, runDir);
    const printers: Record<(typeof FORMATS)[number], typeof answer.text> = {
      text: (colors) => `${answer.text(colors)}\nMeasured: ${startedAt}`,
      json: () => JSON.stringify(report, null, 2),
      markdown: () => renderMarkdown(report, flags),
      junit: () => renderJunit(report),
    };
    return { ...answer, text: printers[flags.format ?? 'text'] };
  });
}

function webAddress(text: string): string {
  if (/^https?:\/\//i.test(text) && URL.canParse(text)) return text;
  throw new InvalidArgumentError('Give an address that starts with https://.');
}
