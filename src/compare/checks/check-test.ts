// The checks of one test: a first look, and a second one if that found something.
import type { SideName } from '../../config/sides.ts';
import { matchScans } from '../../verdict/checks/match-violations.ts';
import type { AccessibilityRecord, CheckRecord } from '../../verdict/checks/record.ts';
import { breakdownOf } from '../../verdict/load-failures.ts';
import type { Session } from '../session.ts';
import type { PlannedTest } from '../tests.ts';
import { type Errand, optionsOf, type Sighting } from './examine.ts';
import { type Album, compareShots, doCapturesVary, storeShot } from './shots.ts';
import { runErrands } from './sightings.ts';

type Found = Omit<CheckRecord, 'version' | 'acceptances' | 'isBaselineKnown'>;

export async function checkTest(
  session: Session,
  test: PlannedTest,
  save: Album,
  isUnchanged: boolean,
): Promise<Found> {
  const { categories } = test.settings;
  const first = await firstLook(session, test, isUnchanged);
  const logsOf = (sightings: Sighting[]) => sightings.flatMap(({ logs }) => logs);
  const blocked = new Set(first.filter(({ isBlocked }) => isBlocked).map(({ side }) => side));
  if (blocked.size > 0) return { logs: [], blocked: blocked.size > 1 ? 'both' : [...blocked][0] };
  const breakdown = breakdownIn(first, 'page');
  if (breakdown) return { logs: logsOf(first), breakdown };

  const options = optionsOf(session, test);
  const uncaptured = breakdownIn(first, 'visreg');
  const compare = (sightings: Sighting[]) =>
    categories.includes('visreg') && !uncaptured ? compareShots(sightings, options) : undefined;
  const firstShots = await compare(first);
  const differs =
    firstShots?.differences.some(({ difference }) => difference.changedShare > options.tolerance) ??
    false;
  const unscanned = breakdownIn(first, 'accessibility');
  const violates = !unscanned && matchScans(scansIn(first)).some(({ status }) => status === 'new');
  const second = await runErrands(session, test, secondLook(differs, violates));
  const all = [
    ...first,
    ...second.filter(({ failures, isBlocked }) => !failures.page && !isBlocked),
  ];

  const found: Found = { logs: logsOf([...first, ...second]) };
  if (categories.includes('visreg')) {
    const baselines = all.filter(({ side }) => side === 'baseline');
    const compared = differs && doCapturesVary(baselines) ? await compare(all) : firstShots;
    const { differences = [], newSelectors = [], breakdown = uncaptured } = compared ?? {};
    found.visreg = { shots: [], tolerance: options.tolerance, newSelectors, breakdown };
    for (const [index, each] of differences.entries()) {
      const numbered: Album = (name, picture) =>
        save(index > 0 ? `${name}-${index + 1}` : name, picture);
      found.visreg.shots.push(await storeShot(each, all, numbered, session.mask));
    }
  }
  if (categories.includes('accessibility')) {
    found.accessibility = {
      scans: scansIn(all),
      screenshots: await storeBackdrops(first, save),
      failOnViolation: session.project.config.accessibility.failOnViolation,
      failure: unscanned && { ...unscanned.failure, side: unscanned.side },
    };
  }
  return found;
}

/** Each side is captured twice, to see what varies; unless the same bytes gave the same picture. */
async function firstLook(session: Session, test: PlannedTest, isUnchanged: boolean) {
  const captures = test.settings.categories.includes('visreg');
  const scans = test.settings.categories.includes('accessibility');
  const once: Errand[] = [
    { side: 'baseline', captures, scans },
    { side: 'candidate', captures, scans },
  ];
  const again = captures ? once.toReversed().map(({ side }) => ({ side, captures })) : [];
  if (!isUnchanged) return runErrands(session, test, [...once, ...again]);
  const pair = await runErrands(session, test, once);
  return doCapturesVary(pair) ? [...pair, ...(await runErrands(session, test, again))] : pair;
}

/** Content drawn at random can come out alike twice, so the baseline gets two more chances to vary. */
function secondLook(captures: boolean, scans: boolean): Errand[] {
  if (!captures && !scans) return [];
  return [
    { side: 'baseline', captures, scans, describes: captures },
    { side: 'candidate', scans, describes: captures },
    { side: 'baseline', captures, scans },
  ];
}

function breakdownIn(sightings: Sighting[], part: keyof Sighting['failures']) {
  const failureOn = (side: SideName) =>
    sightings.find((each) => each.side === side && each.failures[part])?.failures[part];
  const hasWorked = sightings.some(({ side, failures }) => side === 'baseline' && !failures.page);
  return breakdownOf(
    { baseline: failureOn('baseline'), candidate: failureOn('candidate') },
    hasWorked,
  );
}

function scansIn(sightings: Sighting[]): AccessibilityRecord['scans'] {
  const on = (side: SideName) =>
    sightings.flatMap((each) => (each.side === side && each.violations ? [each.violations] : []));
  return { baseline: on('baseline'), candidate: on('candidate') };
}

async function storeBackdrops(sightings: Sighting[], save: Album) {
  const screenshots: AccessibilityRecord['screenshots'] = {};
  for (const { side, backdrop } of sightings) {
    if (backdrop) screenshots[side] = await save(`${side}-scanned`, backdrop);
  }
  return screenshots;
}
