// What a script, font or third party costs: the site without it, against the site as it is.
import { join } from 'node:path';
import { launchBrowser } from '../browser/launch.ts';
import type { LoadDetail } from '../browser/load-detail.ts';
import { readSamples } from '../sampling/sample-file.ts';
import { openSide } from '../sites/sides.ts';
import { singleLook } from '../stats/looks.ts';
import { withCleanup } from '../system/cleanup.ts';
import { type RunContext, runContext } from '../system/context.ts';
import { usageError } from '../system/errors.ts';
import { wildcard } from '../system/patterns.ts';
import { type Cost, type Costs, costOf, dearestFirst, thirdPartiesOf } from '../verdict/cost.ts';
import type { Report } from '../verdict/report-schema.ts';
import { type Engine, runComparison } from './compare.ts';
import { planExploration, requireMeasured } from './exploration.ts';
import type { CompareOptions } from './options.ts';
import type { Comparison } from './plan.ts';
import { RUN_FILES } from './runs/run-folder.ts';

const MOST_THIRD_PARTIES = 8;

export interface CostOptions
  extends Pick<
    CompareOptions,
    'config' | 'pages' | 'viewports' | 'filter' | 'rounds' | 'ignoreHttpsErrors'
  > {
  /** Parts of addresses, blocked together. With none, each third party is measured in turn. */
  patterns?: string[];
  /** A URL, a folder or a git ref; by default the working tree. */
  url?: string;
}

export async function cost(
  { patterns = [], url, viewports = ['phone'], ...options }: CostOptions = {},
  given: Partial<RunContext> = {},
): Promise<Costs> {
  const context = runContext(given);
  const planned = await planExploration(
    { ...options, viewports, categories: ['perf', 'visreg'] },
    context,
  );
  return withCleanup(async (defer) => {
    const { site, secrets, close } = await openSide(url, planned.project, context);
    defer(close);
    const run = async (comparison: Comparison, blocked: string[], name = blocked.join(', ')) => {
      const baseline = { ...site, label: `${site.label} without ${name}` };
      const sides = { baseline, candidate: site, secrets, warnings: [], candidatePlan: null };
      const engine: Engine = {
        launchBrowser,
        openSides: async () => ({ ...sides, close: async () => {} }),
      };
      const report = await runComparison(
        { ...comparison, blockOnBaseline: blocked },
        context,
        engine,
      );
      context.signal.throwIfAborted();
      return report;
    };

    const requests = await requestsOf(requireMeasured(await run(oneRound(planned), [])));
    const hosts = thirdPartiesOf(requests);
    const addresses = requests.map((request) => new URL(request.url, site.url).href);
    for (const pattern of patterns) requireMatch(pattern, addresses, hosts);

    const costs: Cost[] = [];
    const subjects = patterns.length > 0 ? [] : hosts.slice(0, MOST_THIRD_PARTIES);
    if (patterns.length > 0) costs.push(costOf(patterns, await run(planned, patterns)));
    for (const host of subjects) {
      context.onProgress({ kind: 'note', message: `Measuring the site without ${host}.` });
      costs.push(costOf([host], await run(planned, [`://${host}/`], host)));
    }
    const notMeasured = patterns.length > 0 ? [] : hosts.slice(MOST_THIRD_PARTIES);
    return { costs: dearestFirst(costs), notMeasured };
  });
}

/** Just enough of a run to see what the pages ask for. No verdict is taken from it. */
function oneRound(planned: Comparison): Comparison {
  const tests = planned.tests.map(({ scenario, settings }) => ({
    scenario,
    settings: { ...settings, categories: ['perf' as const] },
  }));
  return { ...planned, tests, timing: { ...planned.timing, looks: singleLook(1, 1) } };
}

async function requestsOf({ meta }: Report) {
  const requests = new Map<string, LoadDetail['requests'][number]>();
  for await (const { detail } of readSamples<LoadDetail>(join(meta.runDir, RUN_FILES.samples))) {
    for (const request of detail?.requests ?? []) requests.set(request.url, request);
  }
  return [...requests.values()];
}

/** A pattern that blocks nothing would be reported as costing nothing. */
function requireMatch(pattern: string, addresses: string[], hosts: string[]): void {
  if (addresses.some((address) => wildcard(pattern).test(address))) return;
  const others = hosts.length > 0 ? ` The third parties are ${hosts.join(', ')}.` : '';
  throw usageError(
    'NOTHING_BLOCKED',
    `No request of these pages holds "${pattern}".`,
    `Give a part of an address, such as a host or a file name; * stands for any text.${others}`,
  );
}
