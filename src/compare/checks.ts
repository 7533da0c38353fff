// The visual and accessibility stage of a run.
import { existsSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { usageError } from '../system/errors.ts';
import { readText, writeJson } from '../system/files.ts';
import { CHECK_RECORD_VERSION, type CheckRecord } from '../verdict/checks/record.ts';
import { acceptancesInForce } from './checks/accepted-file.ts';
import { checkTest } from './checks/check-test.ts';
import { albumIn } from './checks/shots.ts';
import { labelOf, type Session } from './session.ts';
import type { PlannedTest } from './tests.ts';

/** Holds a test's record and its images. */
const folderOf = (testId: string) => `checks/${testId}`;
const RECORD = 'record.json';

/** Runs the visual and accessibility checks that these tests ask for, and stores what they find. */
export async function runChecks(session: Session, tests: PlannedTest[]): Promise<void> {
  const { dir, project, onProgress } = session;
  const { accepted, isBaselineKnown } = await acceptancesInForce(project.root, dir);
  const startedAt = performance.now();
  for (const [index, test] of tests.entries()) {
    const { id, categories } = test.settings;
    const acceptances = accepted.filter((each) => each.test === id);
    const isChecked = categories.some((category) => category !== 'perf');
    if (!isChecked && acceptances.length === 0) continue;

    const secondsEach = (performance.now() - startedAt) / 1000 / index;
    onProgress({
      kind: 'status',
      message: `Checking ${labelOf(test)} (${index + 1} of ${tests.length})`,
      secondsLeft: index > 0 ? secondsEach * (tests.length - index) : undefined,
    });
    await mkdir(join(dir, folderOf(id)), { recursive: true });
    const found = isChecked
      ? await checkTest(session, test, albumIn(dir, folderOf(id)))
      : { logs: [] };
    const record: CheckRecord = {
      version: CHECK_RECORD_VERSION,
      acceptances,
      isBaselineKnown,
      ...found,
    };
    await writeJson(join(dir, folderOf(id), RECORD), record);
  }
}

export async function readChecks(dir: string, testId: string): Promise<CheckRecord | undefined> {
  const file = join(dir, folderOf(testId), RECORD);
  if (!existsSync(file)) return undefined;
  const record: CheckRecord | null = await readText(file)
    .then(JSON.parse)
    .catch(() => null);
  if (record?.version === CHECK_RECORD_VERSION) return record;
  throw usageError(
    'UNKNOWN_FORMAT_VERSION',
    `${file} is damaged, or of a later format than ${CHECK_RECORD_VERSION}.`,
    'Open it with the release of cwv-harness that wrote it, or a later one.',
  );
}
