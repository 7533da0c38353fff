// The Action's main step. It runs the command itself, so `args` means what it does at a terminal.
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { installBrowser } from '../../setup/install-browser.ts';
import type { RunContext } from '../../system/context.ts';
import { cannotMeasure, HarnessError, type Problem, usageError } from '../../system/errors.ts';
import { packagePath } from '../../system/paths.ts';
import { startProcess } from '../../system/processes/start.ts';
import { EXIT } from '../../verdict/exit-codes.ts';
import type { Report } from '../../verdict/report-schema.ts';
import { merge } from '../runs/merge.ts';
import { failureOf, type Job, saveJob } from './job.ts';
import { stageUpload } from './upload.ts';

/** Returns the step's outputs, and the report if there is one. A bad verdict is no error yet. */
export async function measureJob(
  job: Job,
  context: RunContext,
): Promise<{ outputs: Record<string, string>; report?: Report }> {
  const out = join(job.dir, 'results');
  let failure = job.failure;
  try {
    if (!failure) {
      const report = job.inputs.merge
        ? await merge({ dirs: [join(job.dir, 'shards')], out }, context)
        : await runCompare(job, out, context);
      const upload = join(job.dir, 'upload');
      await stageUpload(report, upload, job.inputs.pictures, context);
      await saveJob({ ...job, runDir: report.meta.runDir });
      return { report, outputs: { 'exit-code': `${report.summary.exitCode}`, upload } };
    }
  } catch (error) {
    context.signal.throwIfAborted();
    failure = failureOf(error);
  }
  await saveJob({ ...job, failure });
  return { outputs: { 'exit-code': `${failure?.exitCode}` } };
}

async function runCompare({ inputs }: Job, out: string, context: RunContext): Promise<Report> {
  const { args, shard, baseline = '', candidate } = inputs;
  const flags = [...wordsOf(args), ...(shard ? ['--shard', shard] : []), '--out', out, '--json'];
  await installBrowser(context);
  const cli = packagePath('dist', 'cli', 'main.js');
  const { child, exited, stop } = startProcess(
    [process.execPath, cli, 'compare', ...flags, '--', baseline, candidate],
    {
      cwd: context.cwd,
      stdio: ['ignore', 'pipe', 'inherit'],
    },
  );
  context.signal.addEventListener('abort', () => child.kill('SIGINT'));
  const output = text(child.stdout as NodeJS.ReadableStream);
  const { code, signal } = await exited;
  await stop();

  const answer = lastJsonIn(await output);
  if (answer && 'summary' in answer) return answer;
  if (answer?.error) {
    throw new HarnessError(code === EXIT.usage ? 'usage' : 'cannot-measure', answer.error);
  }
  const message = `compare ended with ${signal ?? `exit code ${code}`} and gave no answer.`;
  throw cannotMeasure('NO_ANSWER', message, "See the job's log.");
}

/** A config or a scenario may have printed something first. */
function lastJsonIn(output: string): Report | { error?: Problem } | null {
  try {
    return JSON.parse(output.slice(output.lastIndexOf('\n{\n') + 1));
  } catch {
    return null;
  }
}

/** Splits at spaces outside quotes. Nothing else has a meaning: no variables, globs or escapes. */
export function wordsOf(line: string): string[] {
  const quoted = /"([^"]*)"|'([^']*)'/g;
  if (/["']/.test(line.replace(quoted, ''))) {
    throw usageError('BAD_OPTION', 'The input `args` has an open quote.', 'Close it.');
  }
  const words = line.match(/(?:"[^"]*"|'[^']*'|[^\s"'])+/g) ?? [];
  return words.map((word) => word.replace(quoted, '$1$2'));
}
