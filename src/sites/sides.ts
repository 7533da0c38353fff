import type { Project } from '../config/load.ts';
import type { RunContext } from '../system/context.ts';

export interface Site {
  /** What the user called it. */
  label: string;
  /** Where it answers. */
  url: string;
  /** The key hash of a certificate of our own making, for our browser alone to trust. */
  trustedKey?: string;
}

export interface Sides {
  baseline: Site;
  candidate: Site;
  close(): Promise<void>;
}

export type OpenSides = (
  names: { baseline?: string; candidate?: string },
  project: Project,
  context: RunContext,
) => Promise<Sides>;
