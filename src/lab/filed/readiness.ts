// Refuses a lab that cannot be run, before any run is paid for or counted against the bar.
import { join } from 'node:path';
import { usageError } from '../../system/errors.ts';
import { BEST } from '../../verdict/variants/criteria.ts';
import { readIfThere } from './folder.ts';
import { isLadder, type Lab } from './open-lab.ts';
import { timedMetric } from './trial-plan.ts';
import { SCRIPT } from './variant-files.ts';

export async function requireReady(lab: Lab, jobs: number, again: string[]): Promise<void> {
  const names = lab.variants.map(({ name }) => name);
  const { criteria } = lab.rules;
  if (criteria.length === 0) {
    throw usageError(
      'NO_CRITERIA',
      'hypothesis.md has no criteria.',
      'List them under `criteria`, such as `- wallTime < v1` or `- accuracy >= 0.9`.',
    );
  }
  const named = [...criteria.flatMap(({ reference }) => reference ?? []), ...again];
  const unknown = (names.length > 0 ? named : ['v1']).find(
    (name) => name !== BEST && !names.includes(name),
  );
  if (unknown) {
    throw usageError(
      'UNKNOWN_VARIANT',
      `This lab has no variant ${unknown}.`,
      `Name one that it has (${names.join(', ') || 'none yet'}), or add one with: cwv-harness lab add`,
    );
  }
  if (isLadder(lab) && lab.terms.mode === 'parallel') {
    throw usageError(
      'BAD_CRITERION',
      `\`${BEST}\` means the latest variant that passed, and a parallel lab has no such order.`,
      'Name a variant, such as v1, or set `Mode: iterate` in INTENT.md.',
    );
  }
  const timed = timedMetric(lab.rules);
  if (timed && jobs > 1) {
    throw usageError(
      'JOBS_WITH_TIME',
      `This lab compares ${timed}, and runs that overlap would slow each other.`,
      'Run it with one job.',
    );
  }
  for (const name of names) {
    if (/^\s*[^#\s]/m.test(await readIfThere(join(lab.path, name, SCRIPT)))) continue;
    throw usageError(
      'NO_SCRIPT',
      `${join(lab.path, name, SCRIPT)} is missing, or holds no command yet.`,
      `Write it, or delete the folder ${name}.`,
    );
  }
}
