// The life of a counted trial: ledgered, sampled, sealed, graded.
import { existsSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { RUN_FILES } from '../compare/runs/run-folder.ts';
import { loadProject, type Project } from '../config/load.ts';
import { renderGradeHtml } from '../report/experiments/grade-html.ts';
import type { Scenario } from '../scenarios/load.ts';
import type { RunContext } from '../system/context.ts';
import { usageError } from '../system/errors.ts';
import { writeAtomically, writeJson } from '../system/files.ts';
import { appendRecord } from '../system/ledger/ledger.ts';
import { shortHash } from '../system/ledger/lines.ts';
import { packageVersion } from '../system/paths.ts';
import { gradeBattery } from '../verdict/gates/grade.ts';
import { type Grade, summaryOf, type TrialResult } from '../verdict/gates/grade-schema.ts';
import { type Battery, reportOn, takeBattery } from './battery/battery.ts';
import type { OpenRig, Rig } from './battery/rig.ts';
import { hashRawFiles, readEvidence } from './battery/stored-battery.ts';
import { hashOfFile } from './record/file-hashes.ts';
import { hashOfProtocol, protocolChanges, protocolOf } from './record/protocol.ts';
import { dirOf, type Experiment, findExperiment, refuseIfEdited } from './record/registration.ts';
import { recordRules } from './record/rules.ts';
import {
  countTrial,
  type Entry,
  readAllTrials,
  readTrials,
  type Trial,
  type TrialEntry,
  trialLedger,
} from './record/trial-ledger.ts';
import type { ProjectOptions } from './scaffold.ts';

export interface ExperimentOptions extends ProjectOptions {
  /** Its number, or its whole name. */
  experiment: string;
}

export interface Opened {
  project: Project;
  experiment: Experiment;
  /** All in the ledger, of every experiment. */
  trials: Trial[];
}

type Claim = Pick<TrialEntry, 'kind' | 'objective' | 'of' | 'shipDate'>;

export async function openExperiment(options: ExperimentOptions, cwd: string): Promise<Opened> {
  const project = await loadProject(cwd, options.config);
  const experiment = findExperiment(project, options.experiment);
  const trials = await readAllTrials(project);
  refuseIfEdited(experiment, trials);
  return { project, experiment, trials };
}

export async function refuseOtherProtocol({ project, experiment }: Opened, measured: Scenario[]) {
  const { harnessVersion, protocol, protocolHash } = experiment.registration;
  const now = await protocolOf(project, measured);
  const changes = protocolChanges(
    { ...protocol, 'cwv-harness': harnessVersion },
    { ...now, 'cwv-harness': packageVersion() },
  );
  if (changes.length === 0 && hashOfProtocol(now) !== protocolHash) {
    changes.push(`protocolHash: ${protocolHash} → ${hashOfProtocol(now)}`);
  }
  if (changes.length === 0) return;
  throw usageError(
    'PROTOCOL_CHANGED',
    `The protocol has changed since ${experiment.name} was registered:${changes.map((each) => `\n  ${each}`).join('')}`,
    'Undo that, or register a new experiment under the new protocol.',
  );
}

/** Ledgers a trial. Without a `folder` it gets a new one: `raw`, then `raw-rerun-1`, and so on. */
export async function beginTrial(
  { project, experiment }: Opened,
  entry: Claim & Pick<TrialEntry, 'candidate' | 'browserVersion'> & { folder?: string },
): Promise<Trial> {
  await recordRules(project);
  const { name, hash, registration } = experiment;
  const stem = entry.kind === 'verdict' ? 'verdict' : 'raw';
  const used = (await readTrials(project)).filter((trial) => trial.experiment === name);
  let { folder } = entry;
  for (let reruns = 0; !folder; reruns++) {
    const next = reruns === 0 ? stem : `${stem}-rerun-${reruns}`;
    if (used.some((trial) => trial.folder === next)) continue;
    // It gives a path only to the one caller that made the folder.
    if (await mkdir(join(experiment.dir, next), { recursive: true })) folder = next;
  }
  return countTrial(project, {
    ...entry,
    folder,
    experiment: name,
    hypothesis: registration.hypothesis,
    registration: hash,
    harnessVersion: packageVersion(),
  });
}

/** `check` sees the built sides, and may throw before anything is counted. */
export async function measureTrial(
  opened: Opened,
  request: { battery: Battery; claim: Claim; check?: (rig: Rig) => void },
  context: RunContext,
  openRig: OpenRig,
): Promise<TrialResult> {
  const { project } = opened;
  await recordRules(project);
  const begin = async (rig: Rig) => {
    request.check?.(rig);
    const { candidate, browserVersion } = rig;
    const entry = { ...request.claim, candidate, browserVersion };
    const trial = await beginTrial(opened, entry);
    const message = `Trial ${trial.number} is in the ledger. It counts even if you stop it.`;
    context.onProgress({ kind: 'note', message });
    return { trial, dir: dirOf(project, trial) };
  };
  const { trial, dir } = await takeBattery(request.battery, begin, context, openRig);
  const files = hashRawFiles(dir);
  await appendRecord(
    trialLedger(project),
    (): Entry => ({ type: 'samples', trial: trial.id, files }),
  );
  return gradeTrial(project, trial);
}

export async function gradeTrial(project: Project, trial: Trial): Promise<TrialResult> {
  const dir = dirOf(project, trial);
  const evidence = await readEvidence(dir, await reportOn(dir));
  return recordGrade(project, trial, gradeBattery(evidence, trial));
}

export async function recordGrade(
  project: Project,
  trial: Trial,
  grade: Grade,
): Promise<TrialResult> {
  const dir = dirOf(project, trial);
  let file = 'grade.json';
  for (let count = 1; existsSync(join(dir, file)); count++) {
    file = `regrade-${count}-${grade.objective.profile}.json`;
  }
  const { id, number, kind, experiment, hypothesis } = trial;
  const result = { schemaVersion: 1, experiment, hypothesis, id, number, kind, ...grade } as const;
  await writeJson(join(dir, file), result);
  const entry: Entry = {
    type: 'grade',
    trial: id,
    ...summaryOf(grade),
    file,
    hash: shortHash(JSON.stringify(result)),
    report: hashOfFile(join(dir, RUN_FILES.report)) ?? undefined,
  };
  await appendRecord(trialLedger(project), () => entry);
  const page = renderGradeHtml({ ...result, dir, file }, { hasReport: entry.report !== undefined });
  await writeAtomically(join(dir, file.replace(/json$/, 'html')), page);
  return { ...result, dir, file };
}
