// `compare` for a caller that may ask the same question many times.
import { randomUUID } from 'node:crypto';
import { requireBrowser } from '../../browser/find.ts';
import { withCleanup } from '../../system/cleanup.ts';
import type { RunContext } from '../../system/context.ts';
import type { Report } from '../../verdict/report-schema.ts';
import { planTiming, withEquivalenceShare } from '../../verdict/timing-plan.ts';
import {
  type CountedComparison,
  failuresOf,
  judgeTry,
  shareOfTry,
  type Try,
} from '../../verdict/tries.ts';
import { runComparison } from '../compare.ts';
import type { CompareOptions } from '../options.ts';
import { type Comparison, isTimed, planComparison } from '../plan.ts';
import type { WarmEngine } from '../warm-engine.ts';
import { identify } from './identity.ts';
import { changeTries } from './try-file.ts';

export async function countedCompare(
  options: Omit<CompareOptions, 'shard'>,
  context: RunContext,
  engine: WarmEngine,
): Promise<CountedComparison> {
  const comparison = await planComparison(options, context);
  const { project } = comparison;
  requireBrowser();
  return withCleanup(async (defer) => {
    const sides = await engine.openSides(comparison.options, project, context);
    defer(sides.close);
    const [baseline, candidate] = sides.targets;
    const identity = await identify(
      [
        [baseline, sides.baseline],
        [candidate, sides.candidate],
      ],
      project,
    );

    // It counts from before the first sample, so that stopping a run that looks bad is no way out.
    const own: Try = { id: randomUUID(), conditions: identity.conditions, failures: [] };
    const earlier = await changeTries(identity.pair, (tries) => [...tries, own]);
    const settle = (report?: Report) =>
      changeTries(identity.pair, (tries) =>
        tries.flatMap((each) => (each.id === own.id ? settled(own, report) : each)),
      );
    const report = await runComparison(asTry(earlier.length + 1, comparison), context, {
      launchBrowser: engine.launchBrowser,
      openSides: async () => sides,
    }).catch(async (error) => {
      await settle();
      throw error;
    });
    await settle(report);
    return judgeTry(report, earlier, identity);
  });
}

/** A run that could not measure has shown nothing, and is taken back. */
function settled(own: Try, report?: Report): Try[] {
  if (!report) return [];
  const { summary, tests, meta } = report;
  if (summary.status === 'not-measured' && tests.every(({ rounds }) => rounds === 0)) return [];
  return [{ ...own, failures: failuresOf(report), runDir: meta.runDir }];
}

/** Planned for the smaller budget from the start, so that a real change gets the rounds it needs. */
function asTry(number: number, comparison: Comparison): Comparison {
  const { project, tests, options } = comparison;
  const share = shareOfTry(number);
  const timing = planTiming(
    { ...project.config, alpha: project.config.alpha * share },
    tests.filter(isTimed).map(({ settings }) => settings),
    { rounds: options.rounds, focus: options.metric },
  );
  // "The same" is a claim that can be fished for too, so its budget shrinks alike.
  return { ...comparison, timing: withEquivalenceShare(timing, share) };
}
