// Which tests a battery has: each page under the main conditions, and each target in every arm.
import { type PlannedTest, testsOf } from '../../compare/tests.ts';
import type { Project } from '../../config/load.ts';
import { pagePath } from '../../config/pages.ts';
import type { Config } from '../../config/schema.ts';
import type { Throttling, Viewport } from '../../config/viewports.ts';
import { loadScenarios, pageScenario, type Scenario } from '../../scenarios/load.ts';
import { usageError } from '../../system/errors.ts';
import type { BatteryPlan } from '../../verdict/gates/evidence.ts';
import { isHeldOut } from '../held-out.ts';

const ARM_FACTOR = 1.5;
const LEAST_ARM_RTT_MS = 20;

export type BatteryTest = PlannedTest & Pick<BatteryPlan['tests'][number], 'arm' | 'isTarget'>;

export function configuredPages({ pages }: Config): string[] {
  return [...new Set((pages ?? []).map(pagePath))];
}

/** The timed pages and scenarios. A scenario is held out when the page it starts on is. */
export async function scenariosBySide(project: Project) {
  const written = await loadScenarios(project);
  const pages = configuredPages(project.config);
  const paths = pages.length + written.length > 0 ? pages : ['/'];
  const all = [...paths.map((page) => pageScenario(page, project)), ...written];
  const timed = all.filter((scenario) => testsIn([scenario], project.config).length > 0);
  const isKept = await isHeldOut(project);
  return {
    measured: timed.filter(({ journey }) => !isKept(journey.path)),
    heldOut: timed.filter(({ journey }) => isKept(journey.path)),
  };
}

function testsIn(scenarios: Scenario[], config: Config): PlannedTest[] {
  const [first] = config.viewports;
  const label = config.experiments.viewport ?? (typeof first === 'object' ? first.label : first);
  return testsOf(scenarios, config, { viewports: [label ?? 'phone'], categories: ['perf'] });
}

export function mainViewport(config: Config): Viewport {
  const [test] = testsIn([{ name: '/', journey: { path: '/' } }], config);
  return (test as PlannedTest).settings.viewport;
}

/** The defaults are both slower: under faster conditions a real gain can shrink into the noise. */
export function armsOf(config: Config): Record<string, Partial<Throttling>> {
  const { rttMs, downKbps, upKbps, cpuSlowdown } = mainViewport(config).throttling;
  const slower = (kbps: number | null) => kbps && Math.round(kbps / ARM_FACTOR);
  return (
    config.experiments.arms ?? {
      'slower-network': {
        rttMs: Math.max(LEAST_ARM_RTT_MS, rttMs * ARM_FACTOR),
        downKbps: slower(downKbps),
        upKbps: slower(upKbps),
      },
      'slower-cpu': { cpuSlowdown: cpuSlowdown * ARM_FACTOR },
    }
  );
}

export function batteryTests(
  scenarios: Scenario[],
  targets: readonly string[],
  config: Config,
): BatteryTest[] {
  const main = testsIn(scenarios, config).map((test) => ({
    ...test,
    arm: null,
    isTarget: targets.includes(test.settings.name),
  }));
  const unknown = targets.find((name) => !main.some(({ settings }) => settings.name === name));
  if (unknown !== undefined || targets.length === 0) {
    throw usageError(
      'NO_SUCH_TARGET',
      unknown ? `"${unknown}" is not a measured page or scenario.` : 'There is no page to aim at.',
      `Add it to \`pages\` in the config, or choose from: ${main.map(({ settings }) => settings.name).join(', ') || 'none'}.`,
    );
  }
  const inArms = Object.entries(armsOf(config)).flatMap(([arm, changes]) =>
    main
      .filter(({ isTarget }) => isTarget)
      .map(({ settings, ...test }) => {
        const { label, throttling } = settings.viewport;
        const viewport = {
          ...settings.viewport,
          label: `${label}-${arm}`,
          throttling: { ...throttling, ...changes },
        };
        return { ...test, arm, settings: { ...settings, id: `${settings.id}--${arm}`, viewport } };
      }),
  );
  return [...main, ...inArms];
}
