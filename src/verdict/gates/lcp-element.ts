// A page can paint something big and early to take the LCP from its real content.
import type { LargestPaint } from '../../browser/load-detail.ts';
import type { SideName } from '../../config/sides.ts';
import { type Evidence, mainTests, type TestEvidence } from './evidence.ts';
import { type Gate, gate, skipped } from './grade-schema.ts';

const SIZE_RATIO = 1.5;
/** The share of the candidate's loads that may have an element which the baseline never had. */
const STRAY_SHARE = 0.25;

export function lcpElementGate(evidence: Evidence): Gate {
  if (evidence.plan.declared.includes('lcp-element')) {
    return skipped('lcp-element', 'A change was declared beforehand.');
  }
  const faults = mainTests(evidence).flatMap((test) => {
    const before = paintsOf(evidence, test, 'baseline');
    const after = paintsOf(evidence, test, 'candidate');
    const requested = test.pairs.flatMap(({ candidate }) => candidate.detail?.requests ?? []);
    const context = {
      stillLoaded: new Set(requested.map(({ url }) => url)),
      textVaries: new Set(before.map((paint) => paint?.text)).size > 1,
    };
    const strays = after.filter((now) => !before.some((was) => isSame(was, now, context)));
    if (strays.length <= STRAY_SHARE * after.length) return [];
    return [`${test.page}: the LCP was ${describe(before[0])}, and is ${describe(strays[0])}.`];
  });
  return gate('lcp-element', faults, 'Each page has the same LCP element on both sides.');
}

/** Lighthouse's samples do not name the element, so the probe's visits count too. */
function paintsOf({ probes }: Evidence, test: TestEvidence, side: SideName) {
  const probe = probes[test.path];
  const visits = probe && 'ordinary' in probe ? probe.ordinary[side] : [];
  const sampled = test.pairs.flatMap((pair) => pair[side].detail?.lcp ?? []);
  return sampled.length > 0 ? sampled : visits.map(({ lcp }) => lcp);
}

/** Builds rename classes and files, and a better codec renames an image, so names alone say little. */
function isSame(
  was: LargestPaint | null,
  now: LargestPaint | null,
  { stillLoaded, textVaries }: { stillLoaded: Set<string>; textVaries: boolean },
): boolean {
  if (!was || !now) return was === now;
  const isImage = Boolean(was.url);
  const ratio = Math.max(was.size, now.size) / Math.min(was.size, now.size);
  if (isImage !== Boolean(now.url) || ratio > SIZE_RATIO) return false;
  if (!isImage) return wording(was) === wording(now) || (textVaries && was.element === now.element);
  if (was.url === now.url) return true;
  // A new image replaces the old one only if the old one has gone. Otherwise it is a second one.
  return !stillLoaded.has(was.url) && (was.element === now.element || ratio < 1.02);
}

const wording = ({ text }: LargestPaint) => text.replace(/\d+/g, '0');

function describe(paint: LargestPaint | null | undefined): string {
  if (!paint) return 'nothing';
  return `${paint.element} (${paint.url.slice(0, 80) || `"${paint.text}"`}, ${paint.size} px²)`;
}
