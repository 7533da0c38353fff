// What a battery measures with: two built sides and a browser. Tests put a fake in its place.
import { availableParallelism } from 'node:os';
import { requireBrowser } from '../../browser/find.ts';
import { launchBrowser } from '../../browser/launch.ts';
import type { LoadDetail } from '../../browser/load-detail.ts';
import { readCredentials } from '../../compare/access.ts';
import { inBrowser, openSession } from '../../compare/session.ts';
import type { PlannedTest } from '../../compare/tests.ts';
import type { TimedTest } from '../../compare/timing.ts';
import type { Project } from '../../config/load.ts';
import type { Config } from '../../config/schema.ts';
import { openSides, type Sides } from '../../sites/sides.ts';
import { runSmoke } from '../../sites/smoke.ts';
import { holding } from '../../system/cleanup.ts';
import type { RunContext } from '../../system/context.ts';
import type { Problem } from '../../system/errors.ts';
import type { Probe } from '../../verdict/gates/evidence.ts';
import { type Candidate, candidateOf, notFromGit } from '../candidate.ts';
import { probePage } from '../probes/probe-page.ts';
import { inLighthouse } from './lighthouse-sampler.ts';

export interface Instruments {
  timed(test: PlannedTest): TimedTest<LoadDetail>;
  probe(test: PlannedTest): Promise<Probe>;
}

export interface Rig {
  sides: Sides;
  browserVersion: string;
  candidate: Candidate;
  start(dir: string): Promise<Instruments>;
  /** Stops the servers, and gives the reason if the smoke command then fails. */
  smoke(): Promise<Problem | undefined>;
  close(): Promise<void>;
}

export type OpenRig = (
  request: { project: Project; sides: { baseline: string; candidate: string }; keepLhr?: boolean },
  context: RunContext,
) => Promise<Rig>;

/** A slowed page keeps a core busy. Under DevTools' throttling, two Lighthouses disturb each other. */
export function loadsAtOnce(runner: Config['runner'], cores: number): 1 | 2 {
  const { sampler, concurrentPairs, throttlingMethod } = runner;
  const isLighthouse = sampler === 'lighthouse';
  if (cores < 2 || (isLighthouse && throttlingMethod === 'devtools')) return 1;
  return (concurrentPairs === 'auto' ? !isLighthouse : concurrentPairs) ? 2 : 1;
}

export const openRig: OpenRig = ({ project, sides: names, keepLhr = false }, context) =>
  holding(async (defer) => {
    requireBrowser();
    await readCredentials(project);
    const sides = await openSides(names, project, context);
    defer(sides.close);
    const { baseline, candidate, candidatePlan } = sides;
    if (!candidatePlan) throw notFromGit(names.candidate);
    baseline.label = baseline.label.replace(/^([\da-f]{10})[\da-f]{30,}$/, '$1');
    const trustedKeys = [baseline.trustedKey, candidate.trustedKey];
    const { browser, close } = await launchBrowser(trustedKeys);
    defer(close);
    const { runner } = project.config;
    const together = loadsAtOnce(runner, availableParallelism()) === 2;
    return {
      sides,
      browserVersion: browser.version(),
      candidate: await candidateOf(candidatePlan.snapshot),
      async start(dir: string): Promise<Instruments> {
        const session = await openSession({ browser, project, sides, dir }, context);
        return {
          // Lighthouse takes no steps, so a scenario that has some is timed in our browser.
          timed: (test) =>
            runner.sampler === 'lighthouse' && !test.settings.hasSteps
              ? inLighthouse(session, test, { together, trustedKeys, keepLhr })
              : inBrowser(session, test, { together }),
          probe: (test) => probePage(session, test),
        };
      },
      async smoke() {
        await sides.close();
        return (await runSmoke(sides, project, context))?.problem;
      },
    };
  });
