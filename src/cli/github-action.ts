// The steps of action.yml: `node github-action.js prepare|measure|publish`.
import { randomUUID } from 'node:crypto';
import { appendFile } from 'node:fs/promises';
import { loadJob } from '../compare/github/job.ts';
import { renderMarkdown, renderProblemMarkdown } from '../report/markdown.ts';
import { closingLine, renderTerminal } from '../report/terminal.ts';
import type { RunContext } from '../system/context.ts';
import { cannotMeasure, problemText, usageError } from '../system/errors.ts';
import { EXIT } from '../verdict/exit-codes.ts';
import type { Answer } from './command.ts';
import { execute } from './execute.ts';

const { CWV_HARNESS_JOB = '', CWV_HARNESS_REPORT_URL: reportUrl } = process.env;

const STEPS: Record<string, (context: RunContext) => Promise<Partial<Answer>>> = {
  async prepare(context) {
    const { prepareJob } = await import('../compare/github/prepare.ts');
    await setOutputs(await prepareJob(context));
    return {};
  },

  async measure(context) {
    const { measureJob } = await import('../compare/github/measure.ts');
    const { outputs, report } = await measureJob(await loadJob(CWV_HARNESS_JOB), context);
    await setOutputs(outputs);
    return report ? { text: (colors) => renderTerminal(report, colors) } : {};
  },

  async publish(context) {
    const { readResult } = await import('../compare/runs/result.ts');
    const { updateComment } = await import('../compare/github/comment.ts');
    const { inputs, runDir, failure } = await loadJob(CWV_HARNESS_JOB);
    const title = inputs.shard ? `${inputs.name}, shard ${inputs.shard}` : inputs.name;
    const announce = async (render: (maxBytes?: number) => string) => {
      await appendTo('GITHUB_STEP_SUMMARY', `${render()}\n`);
      if (!inputs.comment || inputs.shard) return;
      const { message } = await updateComment({ title, render }, context);
      context.onProgress({ kind: 'note', message });
    };

    if (failure) {
      const { problem, exitCode } = failure;
      await announce(() => renderProblemMarkdown(problem, { title }));
      return { exitCode, closingLine: problemText(problem) };
    }
    const report = await readResult({ dir: runDir }, context);
    if (!inputs.shard) {
      await announce((maxBytes) => renderMarkdown(report, { title, reportUrl, maxBytes }));
      return { exitCode: report.summary.exitCode, closingLine: closingLine(report) };
    }
    if (reportUrl)
      return { exitCode: EXIT.ok, text: () => 'The job that merges gives the verdict.' };
    throw cannotMeasure('SHARD_NOT_UPLOADED', 'The upload failed.', 'Run this job again.');
  },
};

async function appendTo(variable: string, text: string): Promise<void> {
  const file = process.env[variable];
  if (file) await appendFile(file, text);
}

async function setOutputs(outputs: Record<string, string>): Promise<void> {
  const lines = Object.entries(outputs).map(([name, value]) => `${name}=${value}\n`);
  await appendTo('GITHUB_OUTPUT', lines.join(''));
}

// The runner obeys lines such as `::error::` in a log, and ours quotes pages.
const resume = randomUUID();
console.log(`::stop-commands::${resume}`);
process.on('exit', () => console.log(`::${resume}::`));

await execute({}, async (context) => {
  const step = STEPS[process.argv[2] ?? ''];
  if (step) return { json: null, text: () => '', ...(await step(context)) };
  const nextStep = "Use the Action of the same release as the project's cwv-harness.";
  throw usageError('BAD_COMMAND_LINE', `There is no step "${process.argv[2]}".`, nextStep);
});
