import type { Category } from '../config/measurement-settings.ts';
import type { Viewport } from '../config/viewports.ts';
import type { TimingPlan } from './timing-plan.ts';

export const RUN_SETTINGS_VERSION = 1;

/** One scenario or page, in one viewport. */
export interface TestSettings {
  /** Safe as a file name. */
  id: string;
  name: string;
  path: string;
  filePath?: string;
  hasSteps: boolean;
  /** The page is kept for the verdict on experiments, so its gains are never shown. */
  heldOut?: boolean;
  viewport: Viewport;
  categories: Category[];
}

/** A run's `settings.json`. With the files beside it, it is all that the verdict depends on. */
export interface RunSettings {
  version: typeof RUN_SETTINGS_VERSION;
  meta: {
    baseline: string;
    candidate: string;
    /** Commit and tree hashes, for sides that come from git. */
    revisions: Record<'baseline' | 'candidate', { commit?: string; tree?: string }>;
    startedAt: string;
    harnessVersion: string;
    browserVersion: string;
    /** What a reader must know of the sides, such as that they are the same build. */
    warnings?: { code: string; message: string; nextStep: string }[];
  };
  strict: boolean;
  /** Whether the pages were loaded with credentials, so that pictures of them may be private. */
  signedIn: boolean;
  tests: TestSettings[];
  /** Planned for the whole run, even when this is one shard of it. */
  timing: TimingPlan;
  shard?: { index: number; count: number; allTestIds: string[]; fingerprint: string };
}
