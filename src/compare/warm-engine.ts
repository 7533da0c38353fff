// A browser and a pair of sides that outlive one comparison, for a caller that runs many in turn.
import { launchBrowser, type RunningBrowser } from '../browser/launch.ts';
import type { Project } from '../config/load.ts';
import { isListening, type KeptRecord, runningKept, servingKey } from '../sites/serving/kept.ts';
import { openTargets, type Sides } from '../sites/sides.ts';
import { fingerprint } from '../sites/site.ts';
import { planOf, type SideNames, type Target, targetsOf } from '../sites/targets.ts';
import type { RunContext } from '../system/context.ts';

const stayOpen = async () => {};

/** Serves one run at a time. Whatever it holds lives in this process, and so ends with it. */
export class WarmEngine {
  #browser?: RunningBrowser & { trustedKeys: readonly (string | undefined)[] };
  #held?: { key: string; sides: Sides };

  readonly launchBrowser: typeof launchBrowser = async (trustedKeys = []) => {
    let running = this.#browser;
    const isTrusted = (key?: string) => !key || running?.trustedKeys.includes(key);
    if (!running?.browser.isConnected() || !trustedKeys.every(isTrusted)) {
      await this.#closeBrowser();
      running = this.#browser = { ...(await launchBrowser(trustedKeys)), trustedKeys };
    }
    const { browser } = running;
    // A run that was cut short may leave a page loading, which would slow the next.
    const close = async () => {
      await Promise.allSettled(browser.contexts().map((context) => context.close()));
    };
    return { browser, close };
  };

  /**
   * The sides are kept or restarted together. A baseline that had served hundreds of loads would
   * have warmer code and other data than a new candidate, and both start at once anyway.
   */
  async openSides(
    names: SideNames,
    project: Project,
    context: RunContext,
  ): Promise<Sides & { targets: [Target, Target] }> {
    const { baseline, candidate } = await targetsOf(names, project, context.cwd);
    const targets: [Target, Target] = [baseline, candidate];
    const key = fingerprint(targets.map(keyOf));
    if (this.#held?.key !== key || !(await areUsable(this.#held.sides, targets))) {
      await this.closeSides();
      const sides = await openTargets({ baseline, candidate }, project, context);
      // The smoke command needs the candidate's copy to itself.
      if (project.config.smoke || !targets.every(isWorthHolding)) return { ...sides, targets };
      this.#held = { key, sides };
    }
    return { ...this.#held.sides, targets, close: stayOpen };
  }

  /** Frees the sides' copies and ports. Their builds stay in the cache. */
  async closeSides(): Promise<void> {
    const held = this.#held;
    this.#held = undefined;
    await held?.sides.close();
  }

  async close(): Promise<void> {
    await Promise.all([this.closeSides(), this.#closeBrowser()]);
  }

  async #closeBrowser(): Promise<void> {
    const running = this.#browser;
    this.#browser = undefined;
    await running?.close();
  }
}

function keyOf(target: Target): unknown {
  return target.kind === 'git' ? [target.label, servingKey(target.plan)] : target;
}

/** A folder is served at once. Holding a side of `servers start` would block `servers sync`. */
function isWorthHolding(target: Target): boolean {
  const plan = planOf(target);
  return plan ? !runningKept(plan.snapshot.repository, plan.role) : target.kind === 'address';
}

async function areUsable({ baseline, candidate }: Sides, targets: Target[]): Promise<boolean> {
  const checks = [baseline, candidate].map((site, index) => {
    const plan = planOf(targets[index] as Target);
    // The trees differ if a file was saved between the key and the build.
    return !plan || (site.tree === plan.snapshot.tree && isListening({ site } as KeptRecord));
  });
  return (await Promise.all(checks)).every(Boolean);
}
