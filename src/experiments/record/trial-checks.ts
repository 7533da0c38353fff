// Whether the files of each trial agree with the ledger, and with each other.
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { RUN_FILES } from '../../compare/runs/run-folder.ts';
import { judgeStoredRun } from '../../compare/runs/stored-run.ts';
import type { Project } from '../../config/load.ts';
import type { RunContext } from '../../system/context.ts';
import { messageOf, type Problem, toProblem } from '../../system/errors.ts';
import { shortHash } from '../../system/ledger/lines.ts';
import { packageVersion } from '../../system/paths.ts';
import { gradeBattery } from '../../verdict/gates/grade.ts';
import { summaryOf } from '../../verdict/gates/grade-schema.ts';
import { changedFiles, readEvidence } from '../battery/stored-battery.ts';
import { hashInBackground, readJson } from './file-hashes.ts';
import { hashOfProtocol } from './protocol.ts';
import {
  dirOf,
  EXPERIMENTS_FOLDER,
  experimentNames,
  readExperiment,
  refuseIfEdited,
} from './registration.ts';
import type { Trial } from './trial-ledger.ts';

const RESTORE = 'Restore it from git. Until then, do not cite this trial.';

export function checkRegistrations(project: Project, trials: Trial[]): Problem[] {
  const names = new Set([...experimentNames(project), ...trials.map((trial) => trial.experiment)]);
  return [...names].flatMap((name) => {
    try {
      const experiment = readExperiment(project, name);
      refuseIfEdited(experiment, trials);
      const { protocol, protocolHash } = experiment.registration;
      if (hashOfProtocol(protocol) === protocolHash) return [];
      const message = `The protocol of ${name} was edited: it does not match its hash.`;
      return { code: 'PROTOCOL_EDITED', message, nextStep: 'Undo the edit.' };
    } catch (error) {
      return toProblem(error);
    }
  });
}

export async function checkTrialFiles(project: Project, trials: Trial[]): Promise<Problem[]> {
  const faults: Problem[] = [];
  const hashes = await hashInBackground(
    trials.flatMap((trial) =>
      [...Object.keys(trial.files ?? {}), RUN_FILES.report].map((name) =>
        join(dirOf(project, trial), name),
      ),
    ),
  );
  const hashOf = (path: string) => hashes.get(path) ?? null;
  for (const trial of trials) {
    const dir = dirOf(project, trial);
    const add = (code: string, file: string, how: string) => {
      const path = `${EXPERIMENTS_FOLDER}/${trial.experiment}/${trial.folder}/${file}`;
      faults.push({ code, message: `${path} ${how} (trial ${trial.number}).`, nextStep: RESTORE });
    };
    const changed = changedFiles(dir, trial.files ?? {}, hashOf);
    for (const file of changed) add('RAW_CHANGED', file, 'is gone, or was changed after sampling');
    for (const { file, hash, outcome, effect, gates } of trial.grades) {
      const stored = readJson(join(dir, file));
      const agrees =
        shortHash(JSON.stringify(stored)) === hash &&
        isDeepStrictEqual(summaryOf(stored), { outcome, effect, gates });
      if (!agrees) add('GRADE_CHANGED', file, 'is gone, or does not agree with the ledger');
    }
    const report = trial.files && trial.grades[0]?.report;
    const isRewritten = report && hashOf(join(dir, RUN_FILES.report)) !== report;
    if (isRewritten && changed.length === 0 && !(await isReportSound(dir))) {
      add('REPORT_CHANGED', RUN_FILES.report, 'is gone, or does not agree with the raw samples');
    }
  }
  return faults;
}

/** A report that was written again names another folder, so its bytes alone do not decide. */
async function isReportSound(dir: string): Promise<boolean> {
  const [stored, fresh] = [readJson(join(dir, RUN_FILES.report)), await judgeStoredRun(dir)].map(
    (report) => JSON.stringify({ ...report, meta: { ...report?.meta, runDir: '' } }),
  );
  return stored === fresh;
}

/** Another release may grade otherwise, so its trials are left to their hashes. */
export async function recomputeGrades(project: Project, trials: Trial[], context: RunContext) {
  const version = packageVersion();
  const ours = trials.filter(
    ({ harnessVersion, grades, shipDate }) =>
      harnessVersion === version && grades.length > 0 && !shipDate,
  );
  const faults: Problem[] = [];
  for (const trial of ours) {
    context.signal.throwIfAborted();
    const dir = dirOf(project, trial);
    const difference = await judgeStoredRun(dir)
      .then((report) => readEvidence(dir, report))
      .then((evidence) => {
        const fresh = summaryOf(gradeBattery(evidence, trial));
        const isSame = trial.grades.every(({ outcome, effect, gates }) =>
          isDeepStrictEqual(JSON.parse(JSON.stringify(fresh)), { outcome, effect, gates }),
        );
        return isSame ? null : `They give ${fresh.outcome}, with other figures or gates.`;
      })
      .catch(messageOf);
    if (!difference) continue;
    const message = `The grade of trial ${trial.number} does not follow from its raw samples. ${difference}`;
    faults.push({ code: 'GRADE_UNFOUNDED', message, nextStep: 'Do not cite this trial.' });
  }
  return { count: ours.length, faults };
}
