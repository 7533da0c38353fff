// trials/record.json: the frozen criteria and every trial. Only `lab run` writes it.
import { appendFileSync, existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { readSamples } from '../../sampling/sample-file.ts';
import { messageOf, usageError } from '../../system/errors.ts';
import { readText, writeJson } from '../../system/files.ts';
import type { VariantResult } from '../../verdict/variants/result.ts';
import type { Terms } from './hypothesis.ts';
import { Readings } from './readings.ts';
import { metricsOf, type Rules, type TrialPlan } from './trial-plan.ts';

const RECORD_VERSION = 1;

export interface TrialRecord extends TrialPlan {
  /** Of each variant that runs in it. */
  fingerprints: Record<string, string>;
  caseFingerprint: string | null;
  /** How many variants it counts against the bar. */
  tries: number;
  /** Absent while the trial is unfinished. */
  results?: Record<string, VariantResult>;
}

export interface LabRecord {
  version: typeof RECORD_VERSION;
  /** `isFirm` is set by the first run that works. Until then there is nothing to fit criteria to. */
  frozen?: { at: string; terms: Terms; isFirm: boolean };
  trials: TrialRecord[];
}

const recordPath = (lab: string) => join(lab, 'trials', 'record.json');

export const samplesPath = (lab: string, { number }: TrialPlan) =>
  join(lab, 'trials', `${number}.samples.jsonl`);

export async function readRecord(lab: string): Promise<LabRecord> {
  const path = recordPath(lab);
  if (!existsSync(path)) return { version: RECORD_VERSION, trials: [] };
  let record: LabRecord;
  try {
    record = JSON.parse(await readText(path));
  } catch (error) {
    throw usageError(
      'BAD_LAB_RECORD',
      `${path} is damaged: ${messageOf(error)}`,
      'Restore it from version control, or start a new lab.',
    );
  }
  if (record?.version === RECORD_VERSION) return record;
  throw usageError(
    'UNKNOWN_FORMAT_VERSION',
    `${path} has format version ${record?.version}; this release reads ${RECORD_VERSION}.`,
    'Open it with the release of cwv-harness that wrote it.',
  );
}

export function writeRecord(lab: string, record: LabRecord): Promise<void> {
  mkdirSync(join(lab, 'trials'), { recursive: true });
  return writeJson(recordPath(lab), record);
}

export async function loadReadings(lab: string, plan: TrialPlan, rules: Rules): Promise<Readings> {
  const readings = new Readings(plan.rounds, metricsOf(rules));
  const path = samplesPath(lab, plan);
  if (!existsSync(path)) return readings;
  for await (const sample of readSamples<{ unit: number }>(path)) readings.add(sample);
  return readings;
}

/** A crash may have left half a line, which would take the next sample down with it. */
export function closeTornLine(lab: string, plan: TrialPlan): void {
  if (existsSync(samplesPath(lab, plan))) appendFileSync(samplesPath(lab, plan), '\n');
}
