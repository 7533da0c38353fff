import type { StageResult } from './outcome.ts';
import type { TestSettings } from './run-settings.ts';

/** What the visual and accessibility checks stored for one test. */
export type CheckRecord = object;

export { checkFields } from './checks/fields.ts';

export function judgeChecks(
  _test: TestSettings,
  _record: CheckRecord | undefined,
): { stages: StageResult[]; fields: object } {
  return { stages: [], fields: {} };
}
