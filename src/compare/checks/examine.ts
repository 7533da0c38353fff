// What one visit does with its page once the scenario has ended.
import { scanPage } from '../../browser/accessibility/scan.ts';
import { maskedFailure, wasDropped } from '../../browser/failures.ts';
import { pathOf } from '../../browser/settling.ts';
import type { Trip } from '../../browser/trip.ts';
import { type Capture, capturePage } from '../../browser/visreg/capture.ts';
import { type Appearance, readAppearance } from '../../browser/visreg/fingerprint.ts';
import { settlePage } from '../../browser/visreg/settle.ts';
import { visregOptions } from '../../config/check-settings.ts';
import type { Violation } from '../../config/page-findings.ts';
import type { SideName } from '../../config/sides.ts';
import type { Failure } from '../../sampling/sample.ts';
import { messageOf } from '../../system/errors.ts';
import { TIMED_OUT, within } from '../../system/timeouts.ts';
import type { Session } from '../session.ts';
import type { PlannedTest } from '../tests.ts';

const STEP_LIMIT_MS = 120_000;

export interface Errand {
  side: SideName;
  captures?: boolean;
  scans?: boolean;
  /** Whether to read what names a change, for `accept`. */
  describes?: boolean;
}

export interface Sighting {
  side: SideName;
  failures: { page?: Failure; visreg?: Failure; accessibility?: Failure };
  isBlocked?: boolean;
  /** Paths that the server failed to deliver. */
  dropped: string[];
  logs: string[];
  captures?: (Capture | null)[];
  appearance?: Appearance;
  violations?: Violation[];
  /** The whole page, if it has violations to be shown on. */
  backdrop?: Capture | null;
}

const FAILURES = {
  visreg: {
    code: 'CAPTURE_FAILED',
    message: 'The screenshot failed',
    nextStep: 'Check the selectors and masks under `visreg`, and that the page stays put.',
  },
  accessibility: {
    code: 'SCAN_FAILED',
    message: 'The accessibility scan failed',
    nextStep: 'Check `accessibility` in the config, and that the page stays put.',
  },
};

export const optionsOf = ({ project }: Session, { scenario }: PlannedTest) =>
  visregOptions(project.config.visreg, scenario.options?.visreg);

export async function examine(
  session: Session,
  test: PlannedTest,
  trip: Trip,
  errand: Errand & { inTurn<T>(photograph: () => Promise<T>): Promise<T> },
): Promise<Sighting> {
  const { page, requests } = trip.visit;
  const options = optionsOf(session, test);
  const sighting: Sighting = { side: errand.side, failures: {}, dropped: [], logs: [] };

  async function attempt<T>(stages: (keyof typeof FAILURES)[], work: () => Promise<T>) {
    try {
      const result = await within(STEP_LIMIT_MS, work(), session.signal);
      if (result === TIMED_OUT) throw new Error('The page stopped responding.');
      return result;
    } catch (error) {
      session.signal.throwIfAborted();
      for (const stage of stages) {
        const message = `${FAILURES[stage].message}: ${messageOf(error).split('\n')[0]}`;
        sighting.failures[stage] = maskedFailure({ ...FAILURES[stage], message }, session.mask);
      }
    }
  }

  const showsPanes = !options.selectors.includes('viewport');
  const viewer = trip.failure
    ? undefined
    : await attempt(['visreg', 'accessibility'], () => settlePage(trip, showsPanes));
  if (viewer && errand.captures) {
    const capture = () => attempt(['visreg'], () => capturePage(page, viewer, options));
    sighting.captures = await errand.inTurn(capture);
  }
  if (viewer && errand.describes) {
    sighting.appearance = await attempt(['visreg'], () => readAppearance(viewer));
  }
  if (viewer && errand.scans) {
    const rules = session.project.config.accessibility;
    sighting.violations = await attempt(['accessibility'], () => scanPage(page, rules, session));
  }
  if (viewer && sighting.violations?.length) {
    const photograph = () => capturePage(page, viewer, { ...options, selectors: ['document'] });
    sighting.backdrop =
      sighting.captures?.[options.selectors.indexOf('document')] ??
      (await attempt([], photograph))?.[0];
  }
  return { ...sighting, dropped: requests.filter(wasDropped).map(pathOf) };
}
