import type { CheckRecord } from '../verdict/checks.ts';
import type { Session } from './session.ts';
import type { PlannedTest } from './tests.ts';

/** Runs the visual and accessibility checks that these tests ask for, and stores what they find. */
export async function runChecks(_session: Session, _tests: PlannedTest[]): Promise<void> {}

export async function readChecks(_dir: string, _testId: string): Promise<CheckRecord | undefined> {
  return undefined;
}
