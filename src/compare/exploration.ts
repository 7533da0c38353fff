import { refuseHeldOut } from '../experiments/held-out.ts';
import type { RunContext } from '../system/context.ts';
import { HarnessError } from '../system/errors.ts';
import { stateDir } from '../system/paths.ts';
import type { Report } from '../verdict/report-schema.ts';
import type { CompareOptions } from './options.ts';
import { type Comparison, planComparison } from './plan.ts';

/**
 * A comparison that gates nothing: no smoke command, no held-out page, and the latest report stays.
 * It is run for its numbers, so every page is sampled.
 */
export async function planExploration(
  options: CompareOptions,
  context: RunContext,
): Promise<Comparison> {
  const out = stateDir('explorations');
  const comparison = await planComparison({ categories: ['perf'], ...options, out }, context);
  const open = comparison.tests.filter(({ settings }) => !settings.heldOut);
  // Held-out pages that were named are refused; those that came with the config are left out.
  const asked = options.pages || options.filter || open.length === 0 ? comparison.tests : [];
  const paths = asked.map(({ scenario }) => scenario.journey.path);
  await refuseHeldOut(comparison.project, paths);
  comparison.project.config.smoke = undefined;
  return { ...comparison, tests: open, skipsUnchanged: false };
}

/** For work that goes on from a report, and so cannot use one that measured nothing. */
export function requireMeasured(report: Report): Report {
  const [error] = report.meta.errors;
  if (error) throw new HarnessError('cannot-measure', error);
  return report;
}
