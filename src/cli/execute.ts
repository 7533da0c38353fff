import { colorsFor, inert } from '../report/terminal-text.ts';
import type { RunContext } from '../system/context.ts';
import { HarnessError, problemText, toProblem } from '../system/errors.ts';
import { EXIT } from '../verdict/exit-codes.ts';
import type { Answer } from './command.ts';
import { progressView } from './progress-view.ts';

interface SharedFlags {
  json?: boolean;
  verbose?: boolean;
}

/** Runs a command's work, shows its progress, prints its answer or its error, and exits. */
export async function execute(
  flags: SharedFlags,
  work: (context: RunContext) => Promise<Answer>,
): Promise<never> {
  const view = progressView(process.stderr);
  const signal = abortOnInterrupt();
  // Left to Node, a promise that a scenario forgot to await would exit 1, which means "regression".
  const strayError = new Promise<never>((_, reject) => process.on('uncaughtException', reject));
  let answer: Answer;
  try {
    const working = work({ cwd: process.cwd(), signal, onProgress: view.show });
    answer = await Promise.race([working, strayError]);
  } catch (error) {
    answer = failureAnswer(error, signal.aborted, flags);
  }
  view.end();
  const output = flags.json
    ? JSON.stringify(answer.json, null, 2)
    : answer.text(colorsFor(process.stdout));
  await writeLine(process.stdout, output);
  await writeLine(process.stderr, inert(answer.closingLine ?? ''));
  // Exiting outright means that a timer left by a user's config or scenario cannot hold us open.
  process.exit(signal.aborted ? EXIT.interrupted : (answer.exitCode ?? EXIT.ok));
}

/** The first signal asks the work to stop; the second exits, which kills what we started. */
function abortOnInterrupt(): AbortSignal {
  const controller = new AbortController();
  let firstAt = 0;
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
    process.on(name, () => {
      // npm passes on the Ctrl-C that the terminal has already sent us.
      if (controller.signal.aborted && performance.now() - firstAt > 200) {
        process.exit(EXIT.interrupted);
      }
      firstAt ||= performance.now();
      controller.abort();
    });
  }
  return controller.signal;
}

function failureAnswer(error: unknown, interrupted: boolean, { verbose }: SharedFlags): Answer {
  const problem = interrupted
    ? {
        code: 'INTERRUPTED',
        message: 'Interrupted.',
        nextStep: 'Samples taken so far are on disk.',
      }
    : toProblem(error);
  const stack = verbose && error instanceof Error ? `${error.stack}\n` : '';
  const isUsage = error instanceof HarnessError && error.kind === 'usage';
  return {
    json: { error: problem },
    text: () => '',
    exitCode: isUsage ? EXIT.usage : EXIT.cannotMeasure,
    closingLine: stack + problemText(problem),
  };
}

async function writeLine(stream: NodeJS.WriteStream, text: string): Promise<void> {
  if (text) await new Promise((resolve) => stream.write(`${text}\n`, resolve));
}
