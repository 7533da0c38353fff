// Tells old violations from new ones by what the element is, since markup moves between builds.

import type { Traits, Violation } from '../../config/page-findings.ts';
import { groupBy } from '../../stats/groups.ts';

export interface Matched {
  status: 'new' | 'changed' | 'fixed' | 'old';
  violation: Violation;
}

type TraitName = keyof Traits | 'wording';

/** A text without its numbers, which may be a time or a count. Those of an address do matter. */
export function wordingOf({ content }: Traits): string {
  return /(^| )\//.test(content) ? content : content.replace(/\d+/g, '0');
}

const traitOf = ({ traits }: Violation, name: TraitName) =>
  name === 'wording' ? wordingOf(traits) : traits[name];

/** Traits that make two elements of a kind the same one, surest first. `needs` must not be empty. */
const LIKENESSES: { traits: TraitName[]; needs?: TraitName }[] = [
  { traits: ['anchor', 'content', 'near', 'place'] },
  { traits: ['anchor', 'content', 'near', 'classes'] },
  { traits: ['anchor', 'content', 'near'] },
  { traits: ['anchor', 'content'], needs: 'content' },
  { traits: ['anchor'], needs: 'anchor' },
  { traits: ['content'], needs: 'content' },
  { traits: ['anchor', 'place'] },
  { traits: ['anchor', 'content', 'classes'], needs: 'classes' },
  { traits: ['anchor', 'wording', 'classes'], needs: 'wording' },
];

/** Each violation of the baseline excuses one of the candidate's, so one more of a kind is new. */
export function matchViolations(
  baseline: readonly Violation[],
  candidate: readonly Violation[],
): Matched[] {
  const unmatched = new Set(baseline);
  const twins = new Map<Violation, Violation>();
  for (const { traits, needs } of LIKENESSES) {
    const keyOf = (each: Violation) =>
      [each.rule, each.traits.kind, ...traits.map((name) => traitOf(each, name))].join('\n');
    // Backwards, so that `pop` takes them in the page's order.
    const eligible = [...unmatched].filter((each) => !needs || traitOf(each, needs)).reverse();
    const waiting = groupBy(eligible, keyOf);
    for (const each of candidate.filter((violation) => !twins.has(violation))) {
      const twin = waiting.get(keyOf(each))?.pop();
      if (!twin) continue;
      twins.set(each, twin);
      unmatched.delete(twin);
    }
  }
  return [
    ...candidate.map((violation) => ({
      violation,
      status: statusOf(violation, twins.get(violation)),
    })),
    ...[...unmatched].map((violation) => ({ violation, status: 'fixed' as const })),
  ];
}

function statusOf(now: Violation, before: Violation | undefined): Matched['status'] {
  if (!before) return 'new';
  const isSame = now.detail === before.detail && now.traits.content === before.traits.content;
  return isSame ? 'old' : 'changed';
}

/** The first scans of each side, less what further scans show to come and go by itself. */
export function matchScans(scans: Record<'baseline' | 'candidate', Violation[][]>): Matched[] {
  const [baseline = [], ...otherBaselines] = scans.baseline;
  const [candidate = [], ...otherCandidates] = scans.candidate;
  const lackedByAll = (others: Violation[][]) => {
    const matches = others.flatMap((other) => matchViolations(other, candidate));
    const had = matches.filter(({ status }) => status !== 'new');
    const shared = new Set(had.map(({ violation }) => violation));
    return (violation: Violation) => others.length > 0 && !shared.has(violation);
  };
  const isNeverOnBaseline = lackedByAll(otherBaselines);
  const isOneOff = lackedByAll(otherCandidates);
  return matchViolations(baseline, candidate).flatMap((match): Matched[] => {
    const { status, violation } = match;
    if (status !== 'new') return [match];
    // An advert's frame holds other faults on every load.
    if (violation.traits.kind.startsWith('framed ') && isOneOff(violation)) return [];
    const isOld = otherBaselines.length > 0 && !isNeverOnBaseline(violation);
    return [isOld ? { status: 'old', violation } : match];
  });
}
