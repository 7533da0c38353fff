import type { Browser } from 'playwright-core';
import type { Project } from '../../config/load.ts';
import type { PackageManager } from '../../sites/detection/packages.ts';
import type { Sides } from '../../sites/sides.ts';
import type { Defer } from '../../system/cleanup.ts';
import type { RunContext } from '../../system/context.ts';
import type { Finding } from '../../verdict/setup.ts';

/** What the checks share. Each fills in what it has shown to work, for those that come later. */
export interface Examination extends RunContext {
  configOption?: string;
  manager: PackageManager;
  /** For what must stay open until the last check. */
  defer: Defer;
  browser?: Browser;
  project?: Project;
  hasBaseline?: boolean;
  sides?: Sides;
}

export interface Check {
  name: string;
  /** A finding without a name takes the check's. An error that is thrown becomes a failure. */
  run(examination: Examination): Promise<(Omit<Finding, 'name'> & { name?: string })[]>;
}

export const ok = (message: string) => ({ status: 'ok', message }) as const;
export const skipped = (needs: string) =>
  ({ status: 'skipped', message: `Needs ${needs}.` }) as const;
export const warning = (message: string, nextStep: string) =>
  ({ status: 'warning', message, nextStep }) as const;
