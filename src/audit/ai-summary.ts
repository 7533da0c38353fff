// A summary by the `claude` command. It is sent fixed names and numbers: no address, test name or
// text from a page, so nothing private leaves and no page can give it instructions.
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import which from 'which';
import { z } from 'zod';
import { testTitle } from '../report/findings.ts';
import { withCleanup } from '../system/cleanup.ts';
import type { RunContext } from '../system/context.ts';
import { messageOf, type Problem } from '../system/errors.ts';
import { capture } from '../system/processes/capture.ts';
import { maskerFor, secretsInEnv } from '../system/secrets.ts';
import { worstAuditedFirst } from '../verdict/single-site/judge.ts';
import type { AuditedTest, AuditReport } from '../verdict/single-site/schema.ts';
import { SITE_METRICS } from '../verdict/site-metrics.ts';

// An empty `--tools` alone would leave the user's MCP servers on.
const ARGUMENTS = ['-p', '--output-format', 'json', '--tools', '', '--strict-mcp-config'];
const TIME_LIMIT_SECONDS = 120;
const MOST_TESTS = 100;
const LONGEST_SUMMARY = 4000;

const INSTRUCTIONS = `Below are the numbers from a lab audit of one web site, the worst tests first.
Write a summary for its developers in plain text, with no Markdown, in at most 150 words: what is
worst, and what to do first. Use only these numbers. Refer to a test by its label, such as [T1].`;

const answerSchema = z.object({
  result: z.string().trim().min(1),
  is_error: z.boolean().optional(),
});

/** Never rejects: a summary that cannot be had is only a warning. */
export async function askForSummary(
  report: Pick<AuditReport, 'tests'>,
  { signal, onProgress }: RunContext,
): Promise<{ text: string } | Problem> {
  const tests = worstAuditedFirst(report.tests).slice(0, MOST_TESTS);
  const lines = tests.map((test, index) => `[T${index + 1}] ${JSON.stringify(numbersOf(test))}`);
  onProgress({ kind: 'status', message: 'Asking claude for a summary' });
  try {
    const summary = await askClaude(`${INSTRUCTIONS}\n\n${lines.join('\n')}\n`, signal);
    const named = summary.slice(0, LONGEST_SUMMARY).replace(/\[T(\d+)\]/g, (label, number) => {
      const test = tests[number - 1];
      return test ? testTitle(test) : label;
    });
    return { text: named };
  } catch (error) {
    const cause = maskerFor(secretsInEnv(process.env))(messageOf(error)).split('\n')[0];
    return {
      code: 'NO_AI_SUMMARY',
      message: `There is no summary: ${cause?.slice(0, 200)}`,
      nextStep: 'The audit itself is whole. Check that `claude -p hello` answers.',
    };
  }
}

function numbersOf(test: AuditedTest) {
  const { viewport, chips, metrics, diagnosis, lighthouse, accessibility, agentReadiness } = test;
  return {
    viewportWidth: viewport.width,
    chips: chips.map(({ tag }) => tag),
    // The names of steps and measures are the user's and the page's own words.
    metrics: Object.keys(SITE_METRICS).flatMap((name) => {
      const { value, unit, rating, budget } = metrics[name] ?? {};
      return value === undefined ? [] : { name, value, unit, rating, budget };
    }),
    lcpPhasesMs: diagnosis?.lcp?.phases,
    renderBlockingRequests: diagnosis?.blockingRequests.length,
    lighthouseScore: lighthouse?.score,
    opportunities: lighthouse?.opportunities.map(({ id, savingsMs, savingsBytes }) => ({
      id,
      savingsMs,
      savingsBytes,
    })),
    violations: accessibility?.rules.map(({ rule, impact, count }) => ({ rule, impact, count })),
    agentReadiness: agentReadiness.map(({ id, status, counts }) => ({ id, status, counts })),
  };
}

function askClaude(prompt: string, signal: AbortSignal): Promise<string> {
  return withCleanup(async (defer) => {
    const program = await which('claude', { nothrow: true });
    if (!program) throw new Error('`claude` is not on PATH.');
    // In the project's folder it would add that project's instructions to the prompt.
    const cwd = await mkdtemp(join(tmpdir(), 'cwv-'));
    defer(() => rm(cwd, { recursive: true, force: true }));
    const { stdout, stderr, failure } = await capture([program, ...ARGUMENTS], {
      cwd,
      signal,
      input: Buffer.from(prompt),
      timeoutSeconds: TIME_LIMIT_SECONDS,
    });
    const { data } = answerSchema.safeParse(jsonOrNothing(stdout.toString()));
    if (data && !data.is_error && !failure) return data.result;
    const said = data?.result ?? (stderr || `it ${failure ?? 'gave no answer'}.`);
    throw new Error(`claude failed: ${said}`);
  });
}

function jsonOrNothing(output: string): unknown {
  try {
    return JSON.parse(output);
  } catch {
    return undefined;
  }
}
