// Were the two sides measured in full, and are they still the same page for everyone?
import { labelOf } from '../site-metrics.ts';
import { contentChanges } from './content.ts';
import { type Evidence, nameOf, soundProbes } from './evidence.ts';
import { type Gate, gate, type Objective, skipped } from './grade-schema.ts';
import { lcpElementGate } from './lcp-element.ts';
import { changesOf } from './objective.ts';
import { testBrowserGate } from './test-browser.ts';

/** The share of rounds in which a target must have the objective's metric. */
const ROUNDS_WITH_VALUE = 0.8;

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
