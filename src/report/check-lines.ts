import { groupBy } from '../stats/groups.ts';
import type { Finding, Shot } from '../verdict/checks/fields.ts';
import type { TestResult } from '../verdict/report-schema.ts';
import { countOf, someOf } from './format.ts';

const NAMED_RULES = 5;

/** What the visual and accessibility checks found, a plain line each. */
export function checkLines({ visreg, accessibility }: TestResult): string[] {
  return [
    ...(visreg?.shots.flatMap(shotLines) ?? []),
    ...(accessibility ? accessibilityLines(accessibility) : []),
  ].filter((line) => typeof line === 'string');
}

const percent = (share: number) =>
  share < 0.0001 ? 'under 0.01%' : `${Number((share * 100).toPrecision(2))}%`;

const namesOf = (items: { element: string }[]) =>
  someOf([...new Set(items.map(({ element }) => element))].filter(Boolean));

function shotLines(shot: Shot) {
  const { selector, status, images, size, masked, maskedShare } = shot;
  const subject = { document: 'the page', viewport: 'the viewport' }[selector] ?? selector;
  const inBrackets = (names: string) => names && ` (${names})`;
  const where = inBrackets(namesOf(shot.regions));
  const change = `${percent(shot.changedShare)} of ${subject}, in ${countOf(shot.regionCount, 'region')}${where}`;
  const [was, is] = [size.baseline, size.candidate].map(
    ({ width, height }) => `${width}×${height}`,
  );
  const noise = masked.filter(({ reason }) => reason === 'noise');
  return [
    status === 'changed' &&
      `Visual change: ${change}. See ${images.difference} in the run's folder.`,
    status === 'accepted' && `Accepted visual change: ${change}. Reason: ${shot.acceptedBecause}`,
    status !== 'same' && was !== is && `Its size went from ${was} to ${is} px.`,
    status === 'changed' &&
      shot.variesOnCandidate &&
      'The candidate looks different from one load to the next, where the baseline does not.',
    maskedShare > 0 &&
      `Masked, as it varies on the baseline: ${percent(maskedShare)} of ${subject}${inBrackets(namesOf(noise))}.`,
    shot.isCutOff && `Only the first ${is} px of ${subject} were compared.`,
  ];
}

function accessibilityLines({ counts, findings }: NonNullable<TestResult['accessibility']>) {
  const byRule = (status: Finding['status'], line: (finding: Finding, where: string) => string) => {
    const having = findings.filter((each) => each.status === status);
    const lines = [...groupBy(having, ({ rule }) => rule)].map(([rule, alike]) =>
      line(alike[0], `${rule} on ${namesOf(alike)}`),
    );
    const more = lines.length - NAMED_RULES;
    return [...lines.slice(0, NAMED_RULES), more > 0 && `And ${countOf(more, 'more rule')}.`];
  };
  const others = [
    counts.fixed > 0 && `${counts.fixed} fixed`,
    counts.changed > 0 && `${counts.changed} changed`,
    counts.old > 0 && `${counts.old} as on the baseline`,
  ].filter(Boolean);
  return [
    ...byRule(
      'new',
      ({ impact, help }, where) => `New accessibility violation (${impact}): ${where}. ${help}.`,
    ),
    ...byRule(
      'accepted',
      ({ acceptedBecause }, where) => `Accepted violation: ${where}. Reason: ${acceptedBecause}`,
    ),
    others.length > 0 && `Accessibility violations: ${others.join(', ')}.`,
  ];
}
