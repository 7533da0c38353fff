// The visual and accessibility stage of a run.
import { existsSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import pMap from 'p-map';
import { usageError } from '../system/errors.ts';
import { readText, writeJson } from '../system/files.ts';
import { CHECK_RECORD_VERSION, type CheckRecord } from '../verdict/checks/record.ts';
import { acceptancesInForce } from './checks/accepted-file.ts';
import { checkTest } from './checks/check-test.ts';
import { albumIn } from './checks/shots.ts';
import { isChecked } from './plan.ts';
import { labelOf, type Session } from './session.ts';
import { mayWrite, type PlannedTest } from './tests.ts';

/** Holds a test's record and its images. */
const folderOf = (testId: string) => `checks/${testId}`;
const RECORD = 'record.json';
/** Such a test makes half the visits, and most of a visit is waiting. */
const UNCHANGED_AT_ONCE = 3;

/** Runs the visual and accessibility checks that these tests ask for, and stores what they find. */
export async function runChecks(
  session: Session,
  tests: PlannedTest[],
  unchanged: ReadonlySet<PlannedTest> = new Set(),
): Promise<void> {
  const { dir, project, onProgress } = session;
  const { accepted, isBaselineKnown } = await acceptancesInForce(project.root, dir);
  const startedAt = performance.now();
  let begun = 0;

  async function check(test: PlannedTest): Promise<void> {
    const index = begun++;
    const { id } = test.settings;
    const acceptances = accepted.filter((each) => each.test === id);
    if (!isChecked(test) && acceptances.length === 0) return;

    session.signal.throwIfAborted();
    const secondsEach = (performance.now() - startedAt) / 1000 / index;
    onProgress({
      kind: 'status',
      message: `Checking ${labelOf(test)} (${index + 1} of ${tests.length})`,
      secondsLeft: index > 0 ? secondsEach * (tests.length - index) : undefined,
    });
    await mkdir(join(dir, folderOf(id)), { recursive: true });
    const found = isChecked(test)
      ? await checkTest(session, test, albumIn(dir, folderOf(id)), unchanged.has(test))
      : { logs: [] };
    const record: CheckRecord = {
      version: CHECK_RECORD_VERSION,
      acceptances,
      isBaselineKnown,
      ...found,
    };
    await writeJson(join(dir, folderOf(id), RECORD), record);
  }

  const canOverlap = (test: PlannedTest) => unchanged.has(test) && !mayWrite(test);
  for (const test of tests) if (!canOverlap(test)) await check(test);
  await pMap(tests.filter(canOverlap), check, { concurrency: UNCHANGED_AT_ONCE });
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
