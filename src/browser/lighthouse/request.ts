import type { Result } from 'lighthouse';
import type { Viewport } from '../../config/viewports.ts';
import type { SiteAccess } from '../visit.ts';

export type LighthouseResult = Result;

export interface LighthouseRequest {
  url: string;
  viewport: Viewport;
  throttlingMethod: 'simulate' | 'devtools';
  /** `metrics` is the vitals, bytes and console errors alone; `performance`, the whole category. */
  scope: 'metrics' | 'performance';
  /** Headers, cookies and blocked addresses. */
  site?: SiteAccess;
  trustedKeys?: readonly (string | undefined)[];
  /** How long the page may take to load. */
  timeoutMs?: number;
}

/** What the child process is sent. It travels over IPC, as arguments would show its secrets. */
export type Job = Required<LighthouseRequest> & { executablePath: string };

export type JobResult = { lhr: LighthouseResult } | { error: string };
