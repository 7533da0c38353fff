import { type Violation, violationSchema } from '../../config/page-findings.ts';
import type { ChipTag } from '../chips.ts';
import type { Outcome } from '../outcome.ts';
import { type Acceptance, type Claims, ofCategory } from './acceptance.ts';
import type { Finding } from './fields.ts';
import { matchScans, wordingOf } from './match-violations.ts';
import type { AccessibilityRecord } from './record.ts';
import type { CheckStage } from './stage.ts';

const LISTED_OF_A_STATUS = 100;
const STATUSES = ['new', 'accepted', 'changed', 'fixed', 'old'] as const;

export function gravestFirst<Item extends Pick<Violation, 'impact'>>(items: readonly Item[]) {
  const rank = ({ impact }: Item) => violationSchema.shape.impact.options.indexOf(impact);
  return items.toSorted((a, b) => rank(a) - rank(b));
}

/** A scan that did not happen is never clean. */
export function unscanned(chip: ChipTag, error: Outcome['error']): CheckStage {
  const outcome = { stage: 'accessibility', kind: 'error', summary: {}, error } as const;
  return { outcome, chips: [chip], isCompared: true };
}

export function judgeAccessibility(
  record: AccessibilityRecord,
  acceptances: Acceptance[],
): CheckStage {
  if (record.failure) return unscanned('accessibility error', record.failure);
  const unused = new Set(ofCategory(acceptances, 'accessibility'));
  const claims: Claims = [];
  const findings = matchScans(record.scans).map(({ status, violation }): Finding => {
    const { traits, ...shown } = violation;
    const screenshot = record.screenshots[status === 'fixed' ? 'baseline' : 'candidate'];
    const finding = { status, ...shown, screenshot };
    if (status !== 'new') return finding;

    const fingerprint = fingerprintOf(violation);
    const coveredBy = [...unused].find((each) => each.fingerprint === fingerprint);
    const what = `${shown.rule} on ${shown.element}`;
    claims.push({ difference: { category: 'accessibility', what, fingerprint }, coveredBy });
    if (!coveredBy) return finding;
    unused.delete(coveredBy);
    return { ...finding, status: 'accepted', acceptedBecause: coveredBy.reason };
  });

  const having = (status: Finding['status']) => findings.filter((each) => each.status === status);
  const counts = Object.fromEntries(
    STATUSES.map((status) => [status, having(status).length]),
  ) as Record<Finding['status'], number>;
  const chipOf = {
    new: record.failOnViolation ? 'accessibility regression' : 'accessibility finding',
    accepted: 'accepted',
    changed: 'accessibility changed',
    fixed: 'accessibility fixed',
    old: 'accessibility finding',
  } as const;
  const chips: ChipTag[] = STATUSES.filter((each) => counts[each] > 0).map((each) => chipOf[each]);
  if (counts.old === findings.length) chips.push('no difference');
  const listed = STATUSES.flatMap((status) =>
    gravestFirst(having(status)).slice(0, LISTED_OF_A_STATUS),
  );
  return {
    outcome: { stage: 'accessibility', kind: 'ok', summary: counts },
    chips,
    isCompared: true,
    fields: { accessibility: { counts, findings: listed } },
    claims,
  };
}

function fingerprintOf({ rule, traits }: Violation): string {
  return [rule, traits.kind, traits.anchor || wordingOf(traits) || traits.near].join(' | ');
}
