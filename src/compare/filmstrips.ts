import type { Session } from './session.ts';
import type { PlannedTest } from './tests.ts';

/** Films extra loads, once the timed rounds are over. */
export async function recordFilmstrips(_session: Session, _tests: PlannedTest[]): Promise<void> {}
