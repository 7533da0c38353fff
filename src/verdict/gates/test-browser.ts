// Does the page behave differently for a browser that says it is under test? Analytics that skip
// bots are common, so only what the baseline does not do counts.
import type { SideName } from '../../config/sides.ts';
import { sum } from '../../stats/summary.ts';
import { contentChanges, gapBetween, onlyIn } from './content.ts';
import { type Evidence, type Inspection, signed, soundProbes } from './evidence.ts';
import { type Gate, gate } from './grade-schema.ts';

type Visits = Record<'ordinary' | 'testBrowser', Record<SideName, Inspection[]>>;

const duringLoad = <T extends { at: number }>({ settledMs }: Inspection, items: T[]) =>
  items.filter(({ at }) => at <= settledMs);

/** Two untimed visits are all we have, so only a gap of this size, and this share, is a sign. */
const LEAST_SHARE = 0.3;
const TIMES = [
  { label: 'LCP', leastMs: 200, read: ({ lcpMs }: Inspection) => lcpMs ?? 0 },
  {
    label: 'blocking time',
    leastMs: 100,
    read: (visit: Inspection) => sum(duringLoad(visit, visit.tasks).map((each) => each.blockingMs)),
  },
];

export function testBrowserGate(evidence: Evidence): Gate {
  const percent = evidence.plan.limits.contentChangePercent;
  const faults = soundProbes(evidence).flatMap((probe) => {
    const contentOn = (side: SideName) =>
      contentChanges(probe.ordinary[side], probe.testBrowser[side], percent);
    const scripts = otherScripts(probe, 'candidate');
    const found = [
      ...(scripts.length > otherScripts(probe, 'baseline').length
        ? [`other scripts load (${scripts.slice(0, 3).join(', ')})`]
        : []),
      ...(contentOn('baseline').length === 0 ? contentOn('candidate') : []),
      ...TIMES.flatMap((time) => otherTime(probe, time)),
    ];
    return found.length > 0 ? `${probe.path}, in a test browser: ${found.join('; ')}.` : [];
  });
  return gate('test-browser', faults, 'A browser that says it is under test is treated alike.');
}

function otherScripts({ ordinary, testBrowser }: Visits, side: SideName): string[] {
  const scriptsOf = (visit: Inspection) =>
    duringLoad(visit, visit.scripts).map(({ url }) => url.replace(/\?.*/, ''));
  const [usual, underTest] = [ordinary[side].map(scriptsOf), testBrowser[side].map(scriptsOf)];
  return [...onlyIn(usual, underTest), ...onlyIn(underTest, usual)];
}

function otherTime({ ordinary, testBrowser }: Visits, time: (typeof TIMES)[number]): string[] {
  const { label, leastMs, read } = time;
  const gapOn = (side: SideName) =>
    gapBetween(ordinary[side].map(read), testBrowser[side].map(read));
  // The sides of a visit load together, so a busy moment on the machine cancels in their difference.
  const leads = ({ baseline, candidate }: Visits['ordinary']) =>
    candidate.map((visit, index) => read(visit) - read(baseline[index] ?? visit));
  const gap = gapBetween(leads(ordinary), leads(testBrowser));
  const tolerance = Math.max(leastMs, LEAST_SHARE * Math.min(...ordinary.candidate.map(read)));
  // A candidate that ends the baseline's sniffing also looks slower under test, and has no gap of its own.
  const isSlower = Math.min(gap, gapOn('candidate')) > tolerance;
  return gap < -tolerance || isSlower ? [`${label} differs by ${signed(gap, 'ms')}`] : [];
}
