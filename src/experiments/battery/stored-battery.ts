// From a battery's files to its grade, with no browser. A live run gets its grade this way too.
import { join } from 'node:path';
import type { LoadDetail } from '../../browser/load-detail.ts';
import { RUN_FILES } from '../../compare/runs/run-folder.ts';
import { readEnding } from '../../compare/runs/stored-run.ts';
import { isUsable, pairUp } from '../../sampling/sample.ts';
import { indexSamples } from '../../sampling/sample-file.ts';
import { usageError } from '../../system/errors.ts';
import { readText } from '../../system/files.ts';
import { BATTERY_VERSION, type BatteryPlan, type Evidence } from '../../verdict/gates/evidence.ts';
import type { Report } from '../../verdict/report-schema.ts';
import { hashOfFile, isOnlyReformatted } from '../record/file-hashes.ts';

export const BATTERY_FILES = { plan: 'battery.json', probes: 'probes.json' } as const;

const RAW_FILES = [
  RUN_FILES.settings,
  RUN_FILES.samples,
  RUN_FILES.ending,
  ...Object.values(BATTERY_FILES),
];

export function hashRawFiles(dir: string): Record<string, string> {
  return Object.fromEntries(RAW_FILES.map((name) => [name, hashOfFile(join(dir, name)) ?? '']));
}

export function changedFiles(
  dir: string,
  hashes: Record<string, string>,
  hashOf = hashOfFile,
): string[] {
  return Object.keys(hashes).filter(
    (name) =>
      hashOf(join(dir, name)) !== hashes[name] && !isOnlyReformatted(join(dir, name), hashes[name]),
  );
}

export async function readEvidence(dir: string, report: Report): Promise<Evidence> {
  const plan: BatteryPlan = JSON.parse(await readText(join(dir, BATTERY_FILES.plan)));
  if (plan.version !== BATTERY_VERSION) {
    throw usageError(
      'UNKNOWN_FORMAT_VERSION',
      `${dir} holds a battery of format version ${plan.version}; this release reads ${BATTERY_VERSION}.`,
      'Open it with the release of cwv-harness that wrote it, or a later one.',
    );
  }
  const samplesOf = await indexSamples<LoadDetail>(join(dir, RUN_FILES.samples));
  const tests = [];
  for (const test of plan.tests) {
    const result = report.tests.find(({ id }) => id === test.id) as Report['tests'][number];
    tests.push({ ...test, result, pairs: pairUp(await samplesOf(test.id)).filter(isUsable) });
  }
  const probes = JSON.parse(await readText(join(dir, BATTERY_FILES.probes)));
  return { plan, tests, probes, ending: await readEnding(dir) };
}
