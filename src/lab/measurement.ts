// From what a command did to a measurement: its metrics, or why it has none.
import { stripVTControlCharacters } from 'node:util';
import prettyBytes from 'pretty-bytes';
import type { Failure, Measurement } from '../sampling/sample.ts';
import type { Masker } from '../system/secrets.ts';
import { WALL_TIME } from '../verdict/variants/metric.ts';
import type { CommandRun, RunLimits } from './run-command.ts';

const MOST_METRICS = 100;
const QUOTED_CHARACTERS = 300;

export interface Checks {
  /** The metrics that it has to print. */
  required: readonly string[];
  limits: RunLimits;
  mask: Masker;
}

/** A run that failed has no metrics, so that it cannot win by failing quickly. */
export function measurementOf(run: CommandRun, checks: Checks): Measurement {
  const { required, mask } = checks;
  const printed = printedMetrics(run.stdout);
  const absent = required.filter((name) => name !== WALL_TIME && !printed.has(name));
  const failure =
    failureOf(run, checks) ?? (absent.length > 0 ? noMetrics(absent, mask(run.stdout)) : undefined);
  if (failure) return { metrics: {}, failure };
  const kept = [...printed].filter(
    ([name], index) => index < MOST_METRICS || required.includes(name),
  );
  return { metrics: { ...Object.fromEntries(kept), [WALL_TIME]: Number(run.wallMs.toFixed(3)) } };
}

export function failureOf(run: CommandRun, { limits, mask }: Checks): Failure | undefined {
  if (run.exceeded === 'time') {
    return {
      code: 'TIMED_OUT',
      message: `It was still running after ${limits.timeoutMs / 1000} s, and was stopped.`,
      nextStep: 'Find where it hangs, or allow more time with --timeout.',
    };
  }
  if (run.exceeded === 'output') {
    return {
      code: 'TOO_MUCH_OUTPUT',
      message: `It printed more than ${prettyBytes(limits.maxOutputBytes)}, and was stopped.`,
      nextStep: 'Send its output to a file or to /dev/null, or allow more with --max-output.',
    };
  }
  const { code, signal, error } = run.exit;
  if (code === 0) return undefined;
  const ending = signal ? `was ended by ${signal}` : `exited with code ${code}`;
  const said = quoteEnd(mask(run.stderr.trim() || run.stdout.trim()));
  return {
    code: 'COMMAND_FAILED',
    message: error
      ? `It could not start: ${error.message}`
      : `It ${ending}${said ? `: ${said}` : '.'}`,
    nextStep: 'Run it by hand, and make it exit with 0.',
  };
}

function noMetrics(absent: string[], stdout: string): Failure {
  const line = quoteEnd(lastLine(stdout));
  const seen = line ? `Its last line was: ${line}` : 'It printed nothing.';
  return {
    code: 'NO_METRICS',
    message: `It gave no number or boolean for ${absent.join(', ')}. ${seen}`,
    nextStep: `End its output with one line of JSON, such as {"${absent[0]}": 1}. Time needs no printing: it is called ${WALL_TIME}.`,
  };
}

const quoteEnd = (text: string) => text.slice(-QUOTED_CHARACTERS).replace(/\s*\n\s*/g, ' | ');

function lastLine(text: string): string {
  const trimmed = text.trimEnd();
  return trimmed.slice(trimmed.lastIndexOf('\n') + 1);
}

function printedMetrics(stdout: string): Map<string, number> {
  const line = stripVTControlCharacters(lastLine(stdout)).trim();
  let fields: object = {};
  try {
    if (line.startsWith('{')) fields = JSON.parse(line);
  } catch {
    // Ordinary output. That is a fault only if a metric was expected.
  }
  return new Map(
    Object.entries(fields)
      .filter(([, value]) => typeof value === 'boolean' || Number.isFinite(value))
      .map(([name, value]) => [name, Number(value)]),
  );
}
