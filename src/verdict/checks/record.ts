// What the visual and accessibility checks store for one test. Their verdict needs nothing else.

import type { Violation } from '../../config/page-findings.ts';
import type { SideName } from '../../config/sides.ts';
import type { Failure } from '../../sampling/sample.ts';
import type { Breakdown } from '../load-failures.ts';
import type { Acceptance } from './acceptance.ts';
import type { Shot } from './fields.ts';

export const CHECK_RECORD_VERSION = 1;

export interface StoredShot extends Omit<Shot, 'status' | 'acceptedBecause'> {
  /** These name a change beyond the tolerance. */
  fingerprint?: string;
  pixels?: Record<SideName | 'regions', string>;
}

export interface VisualRecord {
  shots: StoredShot[];
  tolerance: number;
  /** Selectors that only the candidate has. */
  newSelectors: string[];
  /** Why a capture is missing or empty. */
  breakdown?: Breakdown;
}

export interface AccessibilityRecord {
  /** Each side's scans. There are several when the first ones differed. */
  scans: Record<SideName, Violation[][]>;
  screenshots: Partial<Record<SideName, string>>;
  failOnViolation: boolean;
  failure?: Failure & { side: Breakdown['side'] };
}

export interface CheckRecord {
  version: typeof CHECK_RECORD_VERSION;
  /** Those for this test that were in force. */
  acceptances: Acceptance[];
  /** Whether git showed that the baseline does not hold them yet. */
  isBaselineKnown: boolean;
  /** Why the page could not be reached, if it could not. */
  breakdown?: Breakdown;
  /** The side that showed bot protection instead of the page. */
  blocked?: Breakdown['side'];
  /** Attempts that failed. */
  logs: string[];
  visreg?: VisualRecord;
  accessibility?: AccessibilityRecord;
}
