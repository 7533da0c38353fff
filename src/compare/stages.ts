// The stages of a comparison, in order. However they end, what they have stored gets a report.
import { join } from 'node:path';
import type { Browser } from 'playwright-core';
import type { Sample } from '../sampling/sample.ts';
import { appendSample } from '../sampling/sample-file.ts';
import type { Sides } from '../sites/sides.ts';
import type { RunContext } from '../system/context.ts';
import { toProblem } from '../system/errors.ts';
import { writeJson } from '../system/files.ts';
import type { RunEnding } from '../verdict/run.ts';
import { replanFor } from '../verdict/timing-plan.ts';
import { runChecks } from './checks.ts';
import { recordFilmstrips } from './filmstrips.ts';
import { type Comparison, isChecked, isTimed, settingsOf } from './plan.ts';
import { RUN_FILES } from './runs/run-folder.ts';
import { inBrowser, openSession } from './session.ts';
import type { PlannedTest } from './tests.ts';
import { timeTests } from './timing.ts';
import { findUnchanged, unsorted } from './unchanged/find-unchanged.ts';

export async function runStages(
  comparison: Comparison,
  { browser, sides, dir }: { browser: Browser; sides: Sides; dir: string },
  context: RunContext,
): Promise<RunEnding> {
  const { project, tests, deadline, blockOnBaseline = [] } = comparison;
  const settings = settingsOf(comparison, sides, browser.version());
  const storeSettings = () => writeJson(join(dir, RUN_FILES.settings), settings);
  const onSample = (sample: Sample) => appendSample(join(dir, RUN_FILES.samples), sample);
  await storeSettings();

  const timeUp = new AbortController();
  const timer =
    deadline < Infinity
      ? setTimeout(() => timeUp.abort(), deadline - performance.now())
      : undefined;
  let isSettled = false;
  try {
    const signal = AbortSignal.any([context.signal, timeUp.signal]);
    const session = await openSession({ browser, project, sides, dir }, { ...context, signal });
    const { baseline } = session.sites;
    baseline.block = [...(baseline.block ?? []), ...blockOnBaseline.map((part) => `*${part}*`)];

    const timed = tests.filter(isTimed);
    const { unchanged, uneven } = comparison.skipsUnchanged
      ? await findUnchanged(session, timed, { sides, plan: settings.timing, onSample })
      : unsorted();
    const sampled = timed.filter((test) => !unchanged.has(test));
    // Shards must keep the one plan that they share.
    if (unchanged.size > 0 && sampled.length > 0 && !comparison.shard) {
      settings.timing = replanFor(sampled.map(settingsIn), timed.map(settingsIn), settings.timing);
      await storeSettings();
    }
    await runChecks(session, tests, unchanged);
    isSettled = await timeTests(
      sampled.map((test) => ({
        ...inBrowser(session, test, { isWarm: isChecked(test) }),
        isSuspect: uneven.has(test),
      })),
      { plan: settings.timing, deadline, onSample },
      session,
    );
    if (isSettled) await recordFilmstrips(session, sampled);
    return { interrupted: false, outOfTime: !isSettled };
  } catch (error) {
    const isJustOutOfTime = timeUp.signal.aborted && !context.signal.aborted;
    return isJustOutOfTime
      ? { interrupted: false, outOfTime: !isSettled }
      : endingAfter(error, context);
  } finally {
    clearTimeout(timer);
  }
}

const settingsIn = ({ settings }: PlannedTest) => settings;

export function endingAfter(error: unknown, { signal }: RunContext): RunEnding {
  return signal.aborted ? { interrupted: true } : { interrupted: false, error: toProblem(error) };
}
