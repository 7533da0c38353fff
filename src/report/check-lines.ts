import type { TestResult } from '../verdict/report-schema.ts';

/** What the visual and accessibility checks found, a plain line each. */
export function checkLines(_test: TestResult): string[] {
  return [];
}
