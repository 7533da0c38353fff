// The parts of a Lighthouse result that say what to work on.
import type { LighthouseResult } from '../browser/lighthouse/request.ts';
import { sum } from '../stats/summary.ts';
import { largest } from '../verdict/causes/diagnosis.ts';
import { fileName } from '../verdict/causes/file-names.ts';
import { rounded } from '../verdict/causes/paired.ts';
import type { LighthouseSummary, Profile } from '../verdict/single-site/profile-schema.ts';

/** Lighthouse counts an audit as passed from this score. */
const PASSING_SCORE = 0.9;
const FILES_NAMED = 3;
/** It fails whenever LCP is slow, and its "saving" is just the distance to a good LCP. */
const NOT_ADVICE = 'largest-contentful-paint-element';
const OWN_SCRIPT = '_lighthouse-eval.js';

/** The columns that we read, of the tables that have them. */
interface Row {
  url?: string;
  resourceType?: string;
  transferSize?: number;
  startTime?: number;
  duration?: number;
  total?: number;
  groupLabel?: string;
}

function rowsOf({ audits }: LighthouseResult, id: string): Row[] {
  const details = audits[id]?.details;
  const isTable = details?.type === 'table' || details?.type === 'opportunity';
  return isTable ? (details.items as Row[]).filter(({ url }) => url !== OWN_SCRIPT) : [];
}

/** An address on the site is given as a path, as in the samples. */
function fileAt({ finalDisplayedUrl, mainDocumentUrl }: LighthouseResult, address = '') {
  // Masking may have left a host that no longer parses.
  const [root = '/'] = finalDisplayedUrl.match(/^https?:\/\/[^/]+\//) ?? [];
  const url = address.replace(root, '/');
  return { name: address === mainDocumentUrl ? 'the page itself' : fileName(url), url };
}

export function summarizeLighthouse(lhr: LighthouseResult): LighthouseSummary {
  const { score = null, auditRefs = [] } = lhr.categories.performance ?? {};
  const numberOf = (id: string, round = Math.round) => {
    const value = lhr.audits[id]?.numericValue;
    return value === undefined ? null : round(value);
  };
  const opportunities = auditRefs
    .filter(({ id, group }) => group === 'diagnostics' && id !== NOT_ADVICE)
    .flatMap(({ id }) => lhr.audits[id] ?? [])
    .filter(({ score }) => score !== null && score < PASSING_SCORE)
    .map(({ id, title, metricSavings: { LCP = 0, FCP = 0, TBT = 0 } = {}, details }) => ({
      id,
      title,
      savingsMs: Math.round(Math.max(LCP, FCP, TBT)),
      savingsBytes: Math.round(
        (details?.type === 'opportunity' && details.overallSavingsBytes) || 0,
      ),
      files: rowsOf(lhr, id)
        .flatMap(({ url }) => (typeof url === 'string' ? fileAt(lhr, url).name.slice(0, 100) : []))
        .slice(0, FILES_NAMED),
    }))
    .sort((a, b) => b.savingsMs - a.savingsMs || b.savingsBytes - a.savingsBytes);
  const failed = Object.values(lhr.audits).flatMap(({ id, errorMessage }) =>
    errorMessage ? id : [],
  );
  return {
    version: lhr.lighthouseVersion,
    throttlingMethod: lhr.configSettings.throttlingMethod,
    score: score === null ? null : Math.round(100 * score),
    metrics: {
      lcp: numberOf('largest-contentful-paint'),
      fcp: numberOf('first-contentful-paint'),
      tbt: numberOf('total-blocking-time'),
      cls: numberOf('cumulative-layout-shift', rounded),
      speedIndex: numberOf('speed-index'),
    },
    opportunities,
    warnings: [
      ...lhr.runWarnings,
      ...(failed.length > 0 ? [`Lighthouse could not work out: ${failed.join(', ')}.`] : []),
    ],
  };
}

/** From coverage. The `unused-javascript` audit misjudges sizes under DevTools throttling. */
function unusedSharesOf({ audits }: LighthouseResult): Map<string | undefined, number> {
  const details = audits['script-treemap-data']?.details;
  const scripts = details?.type === 'treemap-data' ? details.nodes : [];
  return new Map(
    scripts
      .filter(({ resourceBytes }) => resourceBytes > 0)
      .map(({ name, resourceBytes, unusedBytes = 0 }) => [name, unusedBytes / resourceBytes]),
  );
}

export function workOf(
  lhr: LighthouseResult,
): Pick<Profile, 'longTasks' | 'mainThread' | 'scripts' | 'transfer'> {
  // Sizes come from the network alone. Sums over source maps count code before it is compressed.
  const requests = rowsOf(lhr, 'network-requests').filter(({ transferSize }) => transferSize);
  const bytesOf = (rows: Row[]) => sum(rows.map(({ transferSize = 0 }) => transferSize));
  const ofType = (type?: string) => requests.filter(({ resourceType }) => resourceType === type);
  const byUrl = (rows: Row[], column: 'total' | 'transferSize') =>
    new Map(rows.map((row) => [row.url, Math.round(row[column] ?? 0)]));
  const cpu = byUrl(rowsOf(lhr, 'bootup-time'), 'total');
  const sizes = byUrl(ofType('Script'), 'transferSize');
  const unusedShares = unusedSharesOf(lhr);
  const unusedOf = (url?: string) => {
    const [bytes, share] = [sizes.get(url), unusedShares.get(url)];
    return bytes === undefined || share === undefined ? null : Math.round(bytes * share);
  };
  return {
    longTasks: rowsOf(lhr, 'long-tasks').map(({ url, startTime = 0, duration = 0 }) => ({
      ...fileAt(lhr, url),
      startMs: Math.round(startTime),
      ms: Math.round(duration),
    })),
    mainThread: rowsOf(lhr, 'mainthread-work-breakdown').map(
      ({ groupLabel = '', duration = 0 }) => ({
        work: groupLabel,
        ms: Math.round(duration),
      }),
    ),
    scripts: [...new Set([...cpu.keys(), ...sizes.keys()])]
      .map((url) => ({
        ...fileAt(lhr, url),
        cpuMs: cpu.get(url) ?? null,
        bytes: sizes.get(url) ?? null,
        unusedBytes: unusedOf(url),
      }))
      .sort((a, b) => (b.cpuMs ?? 0) - (a.cpuMs ?? 0) || (b.bytes ?? 0) - (a.bytes ?? 0)),
    transfer: largest(
      [...new Set(requests.map(({ resourceType }) => resourceType))].map((type) => ({
        type: type ?? 'Other',
        requests: ofType(type).length,
        bytes: bytesOf(ofType(type)),
      })),
      ({ bytes }) => bytes,
      Infinity,
    ),
  };
}
