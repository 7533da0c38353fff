// harness/experiments/NNNN-slug/experiment.json: what was promised before anything was measured.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import type { Project } from '../../config/load.ts';
import { MAX_ROUNDS } from '../../config/measurement-settings.ts';
import { messageOf, usageError } from '../../system/errors.ts';
import { shortHash } from '../../system/ledger/lines.ts';
import { DECLARABLE } from '../../verdict/gates/evidence.ts';
import { objectiveSchema } from '../../verdict/gates/grade-schema.ts';
import { hashOfProtocol } from './protocol.ts';
import type { Trial } from './trial-ledger.ts';

export const EXPERIMENTS_FOLDER = 'harness/experiments';
export const REGISTRATION_FILE = 'experiment.json';
export const EXPERIMENT_NAME = /^\d{4}-[a-z0-9]+(-[a-z0-9]+)*$/;
export const MAX_HYPOTHESIS = 1000;

const registrationSchema = z.strictObject({
  version: z.literal(1),
  name: z.string(),
  hypothesis: z.string().trim().min(1).max(MAX_HYPOTHESIS),
  objective: objectiveSchema,
  targetPages: z.array(z.string()).min(1),
  declaredChanges: z.array(z.enum(DECLARABLE)),
  baselineCommit: z.string().regex(/^[\da-f]{40,64}$/, 'Give a whole commit hash.'),
  rounds: z.int().min(1).max(MAX_ROUNDS),
  registeredAt: z.string(),
  harnessVersion: z.string(),
  protocolHash: z.string(),
  protocol: z.record(z.string(), z.unknown()),
});

export type Registration = z.infer<typeof registrationSchema>;

export interface Experiment {
  /** The name of its folder. */
  name: string;
  dir: string;
  registration: Registration;
  /** Of what the file says, however it is formatted. */
  hash: string;
}

export const experimentDir = ({ root }: Project, name: string): string =>
  join(root, EXPERIMENTS_FOLDER, name);

export const dirOf = (project: Project, { experiment, folder }: Trial): string =>
  join(experimentDir(project, experiment), folder);

/** A switch of branch leaves folders that hold only ignored files. Those are no experiments. */
export function experimentNames(project: Project): string[] {
  const dir = experimentDir(project, '');
  return existsSync(dir)
    ? readdirSync(dir)
        .filter(
          (name) => EXPERIMENT_NAME.test(name) && existsSync(join(dir, name, REGISTRATION_FILE)),
        )
        .sort()
    : [];
}

/** `typed` is a number, with or without its zeros, or a whole name. */
export function findExperiment(project: Project, typed: string): Experiment {
  const text = String(typed).trim().toLowerCase();
  const all = experimentNames(project);
  const found = all.filter((name) => name === text || name.startsWith(`${text.padStart(4, '0')}-`));
  const name = found.length === 1 ? found[0] : found.find((each) => each === text);
  if (name) return readExperiment(project, name);
  if (found.length > 1) {
    const message = `"${typed}" could be ${found.join(' or ')}.`;
    throw usageError('AMBIGUOUS_EXPERIMENT', message, 'Give the whole name.');
  }
  throw usageError(
    'NO_SUCH_EXPERIMENT',
    `There is no experiment "${typed}" in ${experimentDir(project, '')}.`,
    all.length > 0
      ? `The latest are ${all.slice(-5).join(', ')}.`
      : 'Register one with `cwv-harness new --name 0001-slug`.',
  );
}

export function readExperiment(project: Project, name: string): Experiment {
  const dir = experimentDir(project, name);
  try {
    const text = new TextDecoder().decode(readFileSync(join(dir, REGISTRATION_FILE)));
    const registration = registrationSchema.parse(JSON.parse(text));
    const inOrder = { ...registration, protocol: hashOfProtocol(registration.protocol) };
    return { name, dir, registration, hash: shortHash(JSON.stringify(inOrder)) };
  } catch (error) {
    const cause = error instanceof z.ZodError ? z.prettifyError(error) : messageOf(error);
    throw usageError(
      'BAD_REGISTRATION',
      `${EXPERIMENTS_FOLDER}/${name}/${REGISTRATION_FILE} cannot be read: ${cause}`,
      'Fix the file, or restore it from git.',
    );
  }
}

/** A registration may be edited until its first trial, and never after. */
export function refuseIfEdited({ name, hash }: Experiment, trials: readonly Trial[]): void {
  const trial = trials.find((each) => each.experiment === name && each.registration !== hash);
  if (!trial) return;
  throw usageError(
    'REGISTRATION_CHANGED',
    `${EXPERIMENTS_FOLDER}/${name}/${REGISTRATION_FILE} was changed after trial ${trial.number}.`,
    'Undo the edit. For another question, register another experiment.',
  );
}
