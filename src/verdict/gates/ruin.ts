// Was the gain paid for somewhere else?

import type { SideName } from '../../config/sides.ts';
import { groupBy } from '../../stats/groups.ts';
import { median, sum } from '../../stats/summary.ts';
import { labelOf } from '../site-metrics.ts';
import { gapBetween } from './content.ts';
import {
  amount,
  type Evidence,
  type Inspection,
  mainTests,
  nameOf,
  signed,
  soundProbes,
} from './evidence.ts';
import { type Gate, gate, skipped } from './grade-schema.ts';

export function ruinGates(evidence: Evidence): Gate[] {
  return [regressionsGate, javascriptGate, consoleGate, smokeGate, deferredWorkGate].map((check) =>
    check(evidence),
  );
}

/** Reads the verdicts that `compare` would give, so that the two cannot disagree. */
function regressionsGate({ tests }: Evidence): Gate {
  const faults = tests.flatMap((test) => {
    const { metrics, budgets, intermittent, outcomes, chips } = test.result;
    const found = [
      ...Object.entries(metrics)
        .filter(([, { decides, verdict }]) => decides && verdict === 'worse')
        .map(([name, { delta, unit }]) => `${labelOf(name)} ${signed(delta ?? 0, unit)}`),
      ...Object.entries(budgets)
        .filter(([name, { verdict }]) => name !== 'jsBytes' && verdict === 'over')
        .map(([name, { limit }]) => `${labelOf(name)} is over its budget of ${limit}`),
    ];
    if (intermittent?.verdict === 'worse') {
      found.push(`${intermittent.candidate} of ${intermittent.attempts} loads were bad`);
    }
    if (chips.some(({ tag }) => tag === 'broken')) {
      found.push(`broken (${outcomes.find(({ error }) => error)?.error?.code})`);
    }
    return found.length > 0 ? `${nameOf(test)}: ${found.join('; ')}.` : [];
  });
  return gate('regressions', faults, 'No metric is clearly worse on any page, in any arm.');
}

function javascriptGate(evidence: Evidence): Gate {
  const limit = evidence.plan.limits.jsGrowthBytes;
  const faults = mainTests(evidence).flatMap(({ page, result: { metrics, budgets } }) => {
    const growth = metrics.jsBytes?.delta ?? 0;
    if (budgets.jsBytes?.verdict === 'over') {
      return `${page} loads ${amount(budgets.jsBytes.value, 'B')}; its budget is ${budgets.jsBytes.limit} B.`;
    }
    return growth > limit
      ? `${page} loads ${amount(growth, 'B')} more; ${limit} B may be added.`
      : [];
  });
  return gate('javascript', faults, `No page is over its budget, or gains more than ${limit} B.`);
}

/** One load's error may be a third party's bad moment, so a new one must come twice. */
function consoleGate(evidence: Evidence): Gate {
  const faults = mainTests(evidence).flatMap(({ page, path }) => {
    const pairs = evidence.tests.flatMap((test) => (test.page === page ? test.pairs : []));
    const probe = soundProbes(evidence).find((each) => each.path === path);
    const errorsOn = (side: SideName) =>
      [...pairs.map((pair) => pair[side].detail), ...(probe?.ordinary[side] ?? [])].flatMap(
        (load) => load?.consoleErrors ?? [],
      );
    const known = new Set(errorsOn('baseline').map(gistOf));
    const fresh = errorsOn('candidate').filter((error) => !known.has(gistOf(error)));
    return [...groupBy(fresh, gistOf).values()]
      .filter((alike) => alike.length > 1)
      .map(([error]) => `${page}: ${error}`);
  });
  return gate('console', faults, 'There is no new console error.');
}

/** Without what differs from one build or load to the next: hashes, ids, ports, line numbers. */
function gistOf(error: string): string {
  return error
    .replace(/[-.][\w-]{8,}(?=\.(m?js|css)\b)/g, '')
    .replace(/\?\S+|:\d+|\b(?=\w*\d)\w{8,}\b/g, '');
}

function smokeGate({ plan, ending: { smokeFailure } }: Evidence): Gate {
  if (!plan.hasSmoke) return skipped('smoke', 'The config has no smoke command.');
  return gate('smoke', smokeFailure ? [smokeFailure.message] : [], 'The smoke command passed.');
}

function deferredWorkGate(evidence: Evidence): Gate {
  const { deferredWorkMs, deferredScriptBytes } = evidence.plan.limits;
  const faults = soundProbes(evidence).flatMap(({ path, ordinary }) => {
    const pairs = mainTests(evidence).find((test) => test.path === path)?.pairs ?? [];
    // Lighthouse does not say how long it watched.
    const sampledMs = median(pairs.map(({ candidate }) => candidate.detail?.watchedMs ?? 0));
    const phases = {
      'after the sample has ended': (visit: Inspection, at: number) =>
        at > (sampledMs || visit.settledMs) && at < visit.inputMs,
      'on the first input': (visit: Inspection, at: number) => at >= visit.inputMs,
    };
    return Object.entries(phases).flatMap(([when, isThen]) => {
      const added = <T extends { at: number }>(
        itemsOf: (visit: Inspection) => T[],
        size: (item: T) => number,
      ) => {
        const total = (visit: Inspection) =>
          sum(itemsOf(visit).map((item) => (isThen(visit, item.at) ? size(item) : 0)));
        return gapBetween(ordinary.baseline.map(total), ordinary.candidate.map(total));
      };
      const ms = added(
        ({ tasks }) => tasks,
        ({ blockingMs }) => blockingMs,
      );
      const bytes = added(
        ({ scripts }) => scripts,
        (script) => script.bytes,
      );
      const found = [
        ...(ms > deferredWorkMs ? [`${amount(ms, 'ms')} more blocking time`] : []),
        ...(bytes > deferredScriptBytes ? [`${amount(bytes, 'B')} more JavaScript`] : []),
      ];
      return found.length > 0 ? `${path}: ${found.join(' and ')} ${when}.` : [];
    });
  });
  return gate('deferred-work', faults, 'No work has moved to the first input, or past the sample.');
}
