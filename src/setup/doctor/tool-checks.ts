// Checks on this machine and on how we were started.
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { findBrowser } from '../../browser/find.ts';
import { launchBrowser } from '../../browser/launch.ts';
import { commandIn, readManifest } from '../../sites/detection/packages.ts';
import { edgeCertificate } from '../../sites/hosting/edge-certificate.ts';
import { median, quantile } from '../../stats/summary.ts';
import { withMachineToItself } from '../../system/locks.ts';
import { packagePath, packageVersion } from '../../system/paths.ts';
import { type Check, ok, skipped, warning } from './check.ts';

const NOISE_ROUNDS = 24;
const NOISE_WARM_UPS = 4;
/** Past this, a page with a second of script varies by more than twice the default threshold. */
const NOISY_SHARE = 0.15;

export const browserCheck: Check = {
  name: 'browser',
  async run(examination) {
    const { browser, close } = await launchBrowser([(await edgeCertificate()).keyHash]);
    examination.defer(close);
    examination.browser = browser;
    return [ok(`Chromium ${browser.version()} at ${findBrowser()}`)];
  },
};

/** The same work every time, about 50 ms of it. Runs inside the page. */
function timeFixedWork(): number {
  const start = performance.now();
  Float64Array.from({ length: 300_000 }, (_, index) => Math.sin(index)).sort();
  return performance.now() - start;
}

export const noiseCheck: Check = {
  name: 'noise',
  async run(examination) {
    const { browser } = examination;
    if (!browser) return [skipped('a browser')];
    const times = await withMachineToItself(examination, async () => {
      // Two pages at once, as in a round.
      const cores = Math.min(2, availableParallelism());
      const pages = await Promise.all(Array.from({ length: cores }, () => browser.newPage()));
      const taken: number[] = [];
      for (let round = -NOISE_WARM_UPS; round < NOISE_ROUNDS; round++) {
        examination.signal.throwIfAborted();
        const ofRound = await Promise.all(pages.map((page) => page.evaluate(timeFixedWork)));
        if (round >= 0) taken.push(...ofRound);
      }
      await Promise.all(pages.map((page) => page.close()));
      return taken;
    });
    const share = (quantile(times, 0.9) - quantile(times, 0.1)) / 2 / median(times);
    const reading = `The same work took ${Math.round(median(times))} ms ± ${Math.round(share * 100)}% (cores: ${availableParallelism()}).`;
    const advice =
      'Close busy programs and plug in the power. Verdicts hold on a noisy machine, but take more rounds.';
    return [share > NOISY_SHARE ? warning(reading, advice) : ok(reading)];
  },
};

/** Whether `packageDir` is a copy that npx, or its like, fetched with no exact version asked for. */
export async function isUnpinned(packageDir: string): Promise<boolean> {
  if (!/[/\\](_npx|dlx|dlx-\w+|bunx-[^/\\]+)[/\\]/.test(packageDir)) return false;
  const asked = (await readManifest(join(packageDir, '..', '..'))) as {
    _npx?: { packages?: string[] };
  } | null;
  return !asked?._npx?.packages?.some((spec) => /^cwv-harness@\d+\.\d+\.\d+/.test(spec));
}

export const versionCheck: Check = {
  name: 'version',
  async run({ manager }) {
    const running = `cwv-harness ${packageVersion()} on Node ${process.versions.node}`;
    if (!(await isUnpinned(packagePath()))) return [ok(running)];
    return [
      warning(
        `${running} runs unpinned from the npx cache, so another machine may measure with another release.`,
        `Run \`${commandIn(manager, 'add', '-D', 'cwv-harness')}\`.`,
      ),
    ];
  },
};
