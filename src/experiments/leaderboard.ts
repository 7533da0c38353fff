import { mkdir } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { loadProject } from '../config/load.ts';
import { readFieldRecord } from '../field/record.ts';
import type { RunContext } from '../system/context.ts';
import { messageOf, usageError } from '../system/errors.ts';
import { writeAtomically } from '../system/files.ts';
import { readIfThere } from '../system/ledger/files.ts';
import { barFor, clearsBar } from '../verdict/gates/grade.ts';
import { GATE_GROUPS, type Gate, type GateName } from '../verdict/gates/grade-schema.ts';
import type { Leaderboard } from '../verdict/gates/leaderboard.ts';
import { EXPERIMENTS_FOLDER } from './record/registration.ts';
import { readTrials } from './record/trial-ledger.ts';
import type { ProjectOptions } from './scaffold.ts';

export interface LeaderboardOptions extends ProjectOptions {
  /** Also write a page of plots: to this file, or with `true` to harness/experiments/. */
  html?: string | true;
}

export async function leaderboard(
  options: LeaderboardOptions,
  { cwd }: RunContext,
): Promise<Leaderboard & { html?: string }> {
  const project = await loadProject(cwd, options.config);
  const { alpha } = project.config;
  const trials = await readTrials(project);
  const bar = barFor(alpha, trials.length);
  const rows = trials.map(
    ({ grades: [grade], files, ...trial }): Leaderboard['trials'][number] => ({
      number: trial.number,
      id: trial.id,
      at: trial.at,
      experiment: trial.experiment,
      hypothesis: trial.hypothesis,
      kind: trial.kind,
      objective: trial.objective,
      folder: `${EXPERIMENTS_FOLDER}/${trial.experiment}/${trial.folder}`,
      bar: trial.bar,
      outcome: grade?.outcome ?? (files || trial.kind === 'regrade' ? 'UNGRADED' : 'ABANDONED'),
      effect: grade?.effect ?? null,
      gates: (Object.entries(grade?.gates ?? {}) as [GateName, Gate['status']][]).map(
        ([name, status]) => ({ name, group: GATE_GROUPS[name], status }),
      ),
      clearsBar: clearsBar(grade?.effect, bar),
    }),
  );
  const board = { schemaVersion: 1, alpha, bar, trials: rows } as const;
  if (!options.html) return board;
  const html =
    options.html === true
      ? join(project.root, EXPERIMENTS_FOLDER, 'leaderboard.html')
      : resolve(cwd, options.html);
  const ships = trials.flatMap(({ shipDate, experiment }) =>
    shipDate ? { date: shipDate, label: experiment.slice(0, 4) } : [],
  );
  const { renderLeaderboardHtml } = await import('../report/experiments/leaderboard-html.ts');
  await writePage(
    html,
    renderLeaderboardHtml(board, { series: await readFieldRecord(project.root), ships }),
  );
  return { ...board, html };
}

async function writePage(file: string, page: string): Promise<void> {
  try {
    const earlier = await readIfThere(file);
    if (earlier && !earlier.includes('Leaderboard · cwv-harness'))
      throw new Error('it holds something else.');
    await mkdir(dirname(file), { recursive: true });
    await writeAtomically(file, page);
  } catch (error) {
    const message = `The leaderboard cannot be written to ${file}: ${messageOf(error)}`;
    throw usageError('OUT_NOT_WRITABLE', message, 'Give --html another file.');
  }
}
