import { addressOn } from '../browser/addresses.ts';
import type { LighthouseRequest, LighthouseResult } from '../browser/lighthouse/request.ts';
import { runLighthouse } from '../browser/lighthouse/run.ts';
import { secretsInState, signIn } from '../browser/sign-in.ts';
import { labelOf } from '../compare/session.ts';
import type { PlannedTest } from '../compare/tests.ts';
import { cannotMeasure, toProblem } from '../system/errors.ts';
import { maskerFor } from '../system/secrets.ts';
import type { OpenSite } from './open-site.ts';

/** Lighthouse's performance category for the page that a test starts on, with secrets masked. */
export async function lighthouseLoad(
  { browser, site, side, access, mask, project, signal, onProgress }: OpenSite,
  test: PlannedTest,
  throttlingMethod: LighthouseRequest['throttlingMethod'],
): Promise<LighthouseResult> {
  onProgress({ kind: 'status', message: `${labelOf(test)}: Lighthouse` });
  const { path, beforeNavigate } = test.scenario.journey;
  try {
    // The hook cannot run in Lighthouse's process, but what it stores can be handed over.
    const storageState = beforeNavigate
      ? await signIn(browser, side, access, beforeNavigate, signal)
      : access.storageState;
    const lhr = await runLighthouse({
      url: addressOn(access.url, path),
      viewport: test.settings.viewport,
      throttlingMethod,
      scope: 'performance',
      site: { ...access, storageState },
      trustedKeys: [site.trustedKey],
      timeoutMs: project.config.loadTimeoutMs,
      signal,
    });
    const maskStored = maskerFor(storageState ? secretsInState(storageState) : []);
    return JSON.parse(JSON.stringify(lhr), (_, value) =>
      typeof value === 'string' && !value.startsWith('data:image/')
        ? maskStored(mask(value))
        : value,
    );
  } catch (error) {
    signal.throwIfAborted();
    const { code, message, nextStep } = toProblem(error);
    throw cannotMeasure(code, mask(message), nextStep);
  }
}
