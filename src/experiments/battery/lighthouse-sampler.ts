// Lighthouse's numbers, for teams who are judged by them.
import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { addressOn, otherPage } from '../../browser/addresses.ts';
import type { LighthouseResult } from '../../browser/lighthouse/request.ts';
import { runLighthouse } from '../../browser/lighthouse/run.ts';
import type { LoadDetail } from '../../browser/load-detail.ts';
import { labelOf, type Session } from '../../compare/session.ts';
import type { PlannedTest } from '../../compare/tests.ts';
import type { TimedTest } from '../../compare/timing.ts';
import type { SideName } from '../../config/sides.ts';
import type { Measurement } from '../../sampling/sample.ts';
import { toProblem } from '../../system/errors.ts';

const AUDITS = {
  lcp: 'largest-contentful-paint',
  fcp: 'first-contentful-paint',
  tbt: 'total-blocking-time',
  cls: 'cumulative-layout-shift',
  ttfb: 'server-response-time',
  totalBytes: 'total-byte-weight',
};
const MAX_CONSOLE_ERRORS = 20;
const MAX_TEXT = 500;

export function inLighthouse(
  { sites, project, signal, mask, dir }: Session,
  test: PlannedTest,
  options: { together: boolean; trustedKeys: (string | undefined)[]; keepLhr: boolean },
): TimedTest<LoadDetail> {
  const { id, viewport } = test.settings;

  async function load(side: SideName, name: string): Promise<Measurement<LoadDetail>> {
    const site = sites[side];
    const url = addressOn(site.url, test.scenario.journey.path);
    const once = () =>
      runLighthouse({
        url,
        site,
        viewport,
        signal,
        scope: 'metrics',
        trustedKeys: options.trustedKeys,
        throttlingMethod: project.config.runner.throttlingMethod,
        timeoutMs: project.config.loadTimeoutMs,
      });
    let lhr: LighthouseResult;
    try {
      lhr = await once().catch(once);
    } catch (error) {
      signal.throwIfAborted();
      const { message, nextStep } = toProblem(error);
      return {
        metrics: {},
        failure: { code: 'LIGHTHOUSE_FAILED', message: mask(message), nextStep },
      };
    }
    if (options.keepLhr) {
      await mkdir(join(dir, 'lhr'), { recursive: true });
      const masked = (_: string, value: unknown) =>
        typeof value === 'string' ? mask(value) : value;
      await writeFile(join(dir, 'lhr', `${name}-${side}.json`), JSON.stringify(lhr, masked));
    }
    const { origin } = new URL(url);
    return measurementIn(lhr, url, (text) =>
      mask(text).replaceAll(`${origin}/`, '/').slice(0, MAX_TEXT),
    );
  }

  return {
    id,
    label: labelOf(test),
    sampler: {
      async measure({ order, round, attempt }, record) {
        const take = async (side: SideName) =>
          record(side, await load(side, `${id}-${round}-${attempt}`));
        if (options.together) await Promise.all(order.map(take));
        else for (const side of order) await take(side);
      },
    },
  };
}

function measurementIn(
  { audits, finalDisplayedUrl }: LighthouseResult,
  url: string,
  local: (text: string) => string,
): Measurement<LoadDetail> {
  const rowsOf = (audit: string) => {
    const details = audits[audit]?.details;
    return details?.type === 'table' ? details.items : [];
  };
  const scripts = rowsOf('resource-summary').find((row) => row.resourceType === 'script');
  const errors = rowsOf('errors-in-console').map(({ source, description, sourceLocation }) => {
    const where = source === 'network' && (sourceLocation as { url?: string } | undefined)?.url;
    return `${description}${where ? ` ${where}` : ''}`;
  });
  const metrics = Object.entries(AUDITS).map(([name, id]) => [
    name,
    audits[id]?.numericValue ?? null,
  ]);
  const landedOn = otherPage(url, finalDisplayedUrl);
  return {
    metrics: {
      ...Object.fromEntries(metrics),
      jsBytes: scripts ? Number(scripts.transferSize) : null,
    },
    detail: {
      redirectedTo: landedOn && local(landedOn),
      consoleErrors: [...new Set(errors)]
        .filter((text) => !/ERR_BLOCKED_BY_CLIENT|\/favicon\.ico$/.test(text))
        .slice(0, MAX_CONSOLE_ERRORS)
        .map(local),
      watchedMs: 0,
      lcp: null,
      requests: [],
      scripts: [],
      shifts: [],
    },
  };
}
