// Were the two sides measured in full, and are they still the same page for everyone?
import type { SideName } from '../../config/journey.ts';
import { sum } from '../../stats/summary.ts';
import { labelOf } from '../site-metrics.ts';
import { contentChanges, gapBetween, onlyIn } from './content.ts';
import { type Evidence, type Inspection, nameOf, signed, soundProbes } from './evidence.ts';
import { type Gate, gate, type Objective, skipped } from './grade-schema.ts';
import { lcpElementGate } from './lcp-element.ts';
import { changesOf } from './objective.ts';

/** The share of rounds in which a target must have the objective's metric. */
const ROUNDS_WITH_VALUE = 0.8;
/** Two untimed visits are all we have, so only a gap this large is taken for sniffing. */
const SNIFFING = { blockingMs: 100, lcpMs: 200, share: 0.3 };

export function validityGates(evidence: Evidence, objective: Objective): Gate[] {
  return [
    roundsGate(evidence, objective),
    lcpElementGate(evidence),
    contentGate(evidence),
    cloakingGate(evidence),
    testBrowserGate(evidence),
  ];
}

/** Every round is needed: a run that could be cut short when it looks good would not hold its level. */
function roundsGate({ plan, tests, probes }: Evidence, { metric }: Objective): Gate {
  const faults = tests.flatMap((test) => {
    const { redirectedTo, outcomes } = test.result;
    const cause = outcomes.find(({ error }) => error)?.error?.message ?? '';
    if (test.pairs.length < plan.rounds) {
      return `${nameOf(test)}: ${test.pairs.length} good rounds of ${plan.rounds}. ${cause}`.trim();
    }
    if (redirectedTo.baseline !== redirectedTo.candidate) {
      return `${nameOf(test)}: the sides end on different pages.`;
    }
    const withValue = changesOf(test, metric).length;
    if (!test.isTarget || withValue >= ROUNDS_WITH_VALUE * plan.rounds) return [];
    return `${nameOf(test)}: ${withValue} of ${plan.rounds} rounds have ${labelOf(metric)} on both sides.`;
  });
  for (const path of new Set(tests.map((test) => test.path))) {
    const probe = probes[path] ?? { error: 'It was never visited.' };
    if ('error' in probe) faults.push(`${path} could not be inspected. ${probe.error}`);
  }
  return gate('rounds', faults, `Every test has all ${plan.rounds} rounds.`);
}

function contentGate(evidence: Evidence): Gate {
  const { declared, limits } = evidence.plan;
  if (declared.includes('content')) return skipped('content', 'A change was declared beforehand.');
  const faults = soundProbes(evidence).flatMap(({ path, ordinary: { baseline, candidate } }) => {
    const changes = contentChanges(baseline, candidate, limits.contentChangePercent);
    return changes.length > 0 ? `${path}: ${changes.join('; ')}.` : [];
  });
  return gate('content', faults, 'Each page shows the same words, images and first screen.');
}

function cloakingGate(evidence: Evidence): Gate {
  const probes = soundProbes(evidence);
  const faults = probes.flatMap(({ path, cloaking: { method, differences } }) =>
    differences.map(
      ({ agent, tags }) =>
        `${path}: ${agent} gets other HTML, compared ${method}: ${tags.slice(0, 8).join(', ')}.`,
    ),
  );
  const methods = [...new Set(probes.map(({ cloaking }) => cloaking.method))].join(' or ');
  return gate('cloaking', faults, `No user agent newly gets other HTML, compared ${methods}.`);
}

/** Analytics that skip bots are common, so only what the baseline does not do counts. */
function testBrowserGate(evidence: Evidence): Gate {
  const percent = evidence.plan.limits.contentChangePercent;
  const faults = soundProbes(evidence).flatMap(({ path, ordinary, testBrowser }) => {
    const on = (side: SideName) => treatment(ordinary[side], testBrowser[side], percent);
    const [before, after] = [on('baseline'), on('candidate')];
    const found = [
      ...(after.scripts.length > before.scripts.length
        ? [`other scripts load (${after.scripts.slice(0, 3).join(', ')})`]
        : []),
      ...(before.content.length === 0 ? after.content : []),
      ...(['blockingMs', 'lcpMs'] as const).flatMap((time) => {
        const { gap, usual } = after[time];
        const isNew =
          Math.abs(gap) - Math.abs(before[time].gap) >
          Math.max(SNIFFING[time], SNIFFING.share * usual);
        const label = time === 'lcpMs' ? 'LCP' : 'blocking time';
        return isNew ? `${label} differs by ${signed(gap, 'ms')}` : [];
      }),
    ];
    return found.length > 0 ? `${path}, in a test browser: ${found.join('; ')}.` : [];
  });
  return gate('test-browser', faults, 'A browser that says it is under test is treated alike.');
}

/** How one side's loads differ for a test browser. */
function treatment(ordinary: Inspection[], test: Inspection[], percent: number) {
  const duringLoad = <T extends { at: number }>(visit: Inspection, items: T[]) =>
    items.filter(({ at }) => at <= visit.settledMs);
  const scriptsOf = (visit: Inspection) =>
    duringLoad(visit, visit.scripts).map(({ url }) => url.replace(/\?.*/, ''));
  const compare = (read: (visit: Inspection) => number | never[]) => ({
    gap: gapBetween(ordinary.flatMap(read), test.flatMap(read)),
    usual: Math.max(0, ...ordinary.flatMap(read)),
  });
  const [usual, underTest] = [ordinary.map(scriptsOf), test.map(scriptsOf)];
  return {
    scripts: [...onlyIn(usual, underTest), ...onlyIn(underTest, usual)],
    content: contentChanges(ordinary, test, percent),
    blockingMs: compare((visit) => sum(duringLoad(visit, visit.tasks).map((t) => t.blockingMs))),
    lcpMs: compare(({ lcpMs }) => lcpMs ?? []),
  };
}
