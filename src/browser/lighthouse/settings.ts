import type { Flags } from 'lighthouse';
import { COLLECTORS } from '../analytics.ts';
import { ordinaryIdentity } from '../user-agent.ts';
import type { Job } from './request.ts';

const METRIC_AUDITS = [
  'first-contentful-paint',
  'largest-contentful-paint',
  'total-blocking-time',
  'cumulative-layout-shift',
  'server-response-time',
  'total-byte-weight',
  'resource-summary',
  'errors-in-console',
];

// DevTools delays each request, not each packet. These are Lighthouse's corrections for that.
const LATENCY_FACTOR = 3.75;
const THROUGHPUT_FACTOR = 0.9;
/** Stands for a link with no limit: the simulator has to divide by something. */
const GIGABIT_KBPS = 1024 * 1024;

export function settingsFor(job: Job, browserVersion: string): Flags {
  const { viewport, site } = job;
  const { width, height, deviceScaleFactor, mobile } = viewport;
  const { rttMs, downKbps, upKbps, cpuSlowdown } = viewport.throttling;
  return {
    ...(job.scope === 'metrics'
      ? { onlyAudits: METRIC_AUDITS }
      : { onlyCategories: ['performance'] }),
    // It would leave the page and come back, which is a second load.
    skipAudits: ['bf-cache'],
    disableFullPageScreenshot: true,
    logLevel: 'silent',
    maxWaitForFcp: job.timeoutMs,
    maxWaitForLoad: job.timeoutMs * 1.5,
    formFactor: mobile ? 'mobile' : 'desktop',
    screenEmulation: { width, height, deviceScaleFactor, mobile, disabled: false },
    emulatedUserAgent: ordinaryIdentity(browserVersion, mobile).userAgent,
    blockedUrlPatterns: [...(site.allowAnalytics ? [] : COLLECTORS), ...(site.block ?? [])],
    throttlingMethod: job.throttlingMethod,
    throttling: {
      rttMs,
      throughputKbps: downKbps ?? GIGABIT_KBPS,
      requestLatencyMs: rttMs * LATENCY_FACTOR,
      downloadThroughputKbps: (downKbps ?? 0) * THROUGHPUT_FACTOR,
      uploadThroughputKbps: (upKbps ?? 0) * THROUGHPUT_FACTOR,
      cpuSlowdownMultiplier: cpuSlowdown,
    },
  };
}
