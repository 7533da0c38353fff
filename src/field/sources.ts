// Asks each source that the config names. No secret gets past this file.

import { join } from 'node:path';
import { parse } from 'dotenv';
import type { Project } from '../config/load.ts';
import type { RunContext } from '../system/context.ts';
import {
  cannotMeasure,
  HarnessError,
  type Problem,
  toProblem,
  usageError,
} from '../system/errors.ts';
import { readIfThere } from '../system/ledger/files.ts';
import { capture } from '../system/processes/capture.ts';
import { maskerFor, secretsInEnv } from '../system/secrets.ts';
import { addDays, dayOf } from '../verdict/real-users/series.ts';
import { type CruxSettings, cruxWindows } from './crux.ts';
import type { FieldWindow, Snapshot } from './record.ts';
import { rumWindows } from './rum-windows.ts';

const RUM_LIMITS = { timeoutSeconds: 300, maxMegabytes: 64 };

export interface SourceAnswer {
  snapshot: Snapshot;
  notes: string[];
  /** With a problem, the snapshot has what came before it. */
  problem: (Problem & { isUsage: boolean }) | null;
}

type Batches = AsyncGenerator<{ windows: FieldWindow[]; notes: string[] }>;

export const NO_SOURCE: Problem = {
  code: 'NO_FIELD_SOURCE',
  message: 'The config names no source of field data.',
  nextStep: 'Set field.rumCommand, or field.crux.origin for the Chrome UX Report.',
};

export const hasSource = ({ config }: Project): boolean =>
  Boolean(config.field.rumCommand ?? config.field.crux);

export function requireSource(project: Project): void {
  if (!hasSource(project)) throw usageError(NO_SOURCE.code, NO_SOURCE.message, NO_SOURCE.nextStep);
}

/** A scheduled run has no login shell, so these files are where it finds its secrets. */
export async function envFileValues(root: string): Promise<Record<string, string>> {
  const texts = await Promise.all(['.env', '.env.local'].map((f) => readIfThere(join(root, f))));
  return parse(texts.join('\n'));
}

export async function askSources(project: Project, context: RunContext): Promise<SourceAnswer[]> {
  const { rumCommand, crux } = project.config.field;
  const env = { ...(await envFileValues(project.root)), ...process.env };
  const keys = Object.keys(env).filter((name) => name === crux?.keyEnv || /KEY$/i.test(name));
  const mask = maskerFor([...secretsInEnv(env), ...keys.map((name) => env[name] ?? '')]);

  async function collect(source: Omit<Snapshot, 'windows'>, batches: Batches) {
    const answer: SourceAnswer = { snapshot: { ...source, windows: [] }, notes: [], problem: null };
    try {
      for await (const { windows, notes } of batches) {
        answer.snapshot.windows.push(...windows);
        answer.notes.push(...notes);
      }
    } catch (error) {
      context.signal.throwIfAborted();
      const problem = toProblem(error);
      const isUsage = error instanceof HarnessError && error.kind === 'usage';
      answer.problem = { ...problem, message: mask(problem.message), isUsage };
    }
    return answer;
  }

  const origin = crux && new URL(crux.origin).origin;
  return Promise.all([
    ...(rumCommand ? [collect({ source: 'rum' }, fromRum(rumCommand, project, env, context))] : []),
    ...(crux ? [collect({ source: 'crux', origin }, fromCrux(crux, env, context))] : []),
  ]);
}

async function* fromRum(
  command: string,
  { root, config }: Project,
  env: NodeJS.ProcessEnv,
  { signal, onProgress }: RunContext,
): Batches {
  const { windowDays } = config.field;
  const today = dayOf(Date.now());
  const asked = { firstDate: addDays(today, -windowDays), lastDate: addDays(today, -1) };
  onProgress({ kind: 'status', message: 'Running field.rumCommand' });
  const { stdout, stderr, failure } = await capture(command, {
    ...RUM_LIMITS,
    cwd: root,
    signal,
    env: {
      ...env,
      CWV_FIELD_FIRST_DATE: asked.firstDate,
      CWV_FIELD_LAST_DATE: asked.lastDate,
      CWV_FIELD_WINDOW_DAYS: String(windowDays),
    },
  });
  if (failure) {
    const lastLines = stderr.split('\n').slice(-10).join('\n');
    const message = `field.rumCommand ${failure}.\n${lastLines}`.trim();
    throw cannotMeasure('RUM_COMMAND_FAILED', message, 'Run the command by hand, and mend it.');
  }
  yield rumWindows(stdout, asked);
}

async function* fromCrux(crux: CruxSettings, env: NodeJS.ProcessEnv, context: RunContext): Batches {
  const key = env[crux.keyEnv]?.trim();
  if (!key) {
    const nextStep = `Put ${crux.keyEnv}=… in a git-ignored .env.local, or in the environment.`;
    throw usageError('NO_CRUX_KEY', 'There is no key for the CrUX API.', nextStep);
  }
  yield* cruxWindows(crux, key, context);
}
