// What a user's scenarios and hooks are given, and what they describe.
import type { BrowserContext, Page } from 'playwright-core';
import type { SideName } from './sides.ts';
import type { Viewport } from './viewports.ts';

/** What a scenario and its hooks are given. */
export interface PageTools {
  /** Relative addresses go to the side under test. */
  page: Page;
  context: BrowserContext;
  side: SideName;
  baseURL: string;
  viewport: Viewport;
}

export interface StepTools extends PageTools {
  /** Names the step that follows. Each step is timed, and a failure says which step it was in. */
  annotate(step: string): void;
}

/** What happens in a visit. A plain page is a journey with nothing but a path. */
export interface Journey {
  path: string;
  /** Runs before each visit, outside the timing, to put a side's data back as it was. */
  reset?(side: { side: SideName; baseURL: string }): unknown;
  beforeNavigate?(tools: PageTools): unknown;
  /** A selector that must be visible, or a function that returns once the page is ready. */
  ready?: string | ((tools: PageTools) => unknown);
  steps?(tools: StepTools): unknown;
  /** The file that holds these functions, to point at the line that fails. */
  filePath?: string;
}
