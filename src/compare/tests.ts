// Which tests a run has: each chosen scenario or page, in each of its viewports.
import { createHash } from 'node:crypto';
import type { Project } from '../config/load.ts';
import { categorySchema } from '../config/measurement-settings.ts';
import type { Config } from '../config/schema.ts';
import { PRESET_SCREENS, type Viewport, withThrottling } from '../config/viewports.ts';
import { filterScenarios } from '../scenarios/filter.ts';
import { loadScenarios, pageScenario, type Scenario } from '../scenarios/load.ts';
import { maskAddresses } from '../system/address-secrets.ts';
import { usageError } from '../system/errors.ts';
import type { TestSettings } from '../verdict/run-settings.ts';
import type { CheckedOptions } from './options.ts';

const MAX_TESTS = 4000;

export interface PlannedTest {
  settings: TestSettings;
  scenario: Scenario;
}

export type TestChoice = Pick<
  CheckedOptions,
  'pages' | 'viewports' | 'categories' | 'filter' | 'quick'
>;

export async function planTests(project: Project, choice: TestChoice, cwd: string) {
  const all = await scenariosOf(project, choice);
  const where = { cwd, root: project.root };
  const scenarios = choice.filter ? await filterScenarios(all, choice.filter, where) : all;
  const tests = testsOf(scenarios, project.config, choice);
  if (tests.length === 0) {
    const nextStep = 'Widen --viewports, --categories or --filter.';
    throw usageError(
      'NO_SUCH_TEST',
      'No scenario runs in the chosen viewports and categories.',
      nextStep,
    );
  }
  if (tests.length > MAX_TESTS) {
    const message = `This run has ${tests.length} tests; the limit is ${MAX_TESTS}.`;
    throw usageError(
      'TOO_MANY_TESTS',
      message,
      'Choose fewer with --pages, --viewports or --filter.',
    );
  }
  return tests;
}

/** `--pages` asks for those pages alone, unless a filter asks for scenarios too. */
async function scenariosOf(project: Project, { pages, filter }: TestChoice): Promise<Scenario[]> {
  const scenarios = pages && !filter ? [] : await loadScenarios(project);
  const paths = pages ?? project.config.pages ?? [];
  const typed = paths.length > 0 || scenarios.length > 0 ? paths : ['/'];
  const unique = new Map(
    typed.map((page) => pageScenario(page, project)).map((page) => [page.name, page]),
  );
  return [...unique.values(), ...scenarios];
}

/** Such a test has its site to itself while it runs. */
export const mayWrite = ({ scenario: { journey } }: PlannedTest) =>
  Boolean(journey.steps ?? journey.reset);

export function testsOf(
  scenarios: Scenario[],
  config: Config,
  choice: TestChoice = {},
): PlannedTest[] {
  const viewportNames = choice.viewports ?? (choice.quick ? ['phone'] : undefined);
  const chosen = viewportNames && resolveViewports(viewportNames, config);
  const configured = resolveViewports(config.viewports, config);
  const wanted = choice.categories ?? (choice.quick ? ['perf' as const] : categorySchema.options);
  const ids = new Set<string>();

  return scenarios.flatMap((scenario) => {
    const categories = wanted.filter((each) => scenario.categories?.includes(each) ?? true);
    const own = scenario.viewports && resolveViewports(scenario.viewports, config);
    const viewports = own?.filter(
      ({ label }) => chosen?.some((each) => each.label === label) ?? true,
    );
    const name = maskAddresses(scenario.name);
    const { path, filePath, steps } = scenario.journey;
    return (categories.length > 0 ? (viewports ?? chosen ?? configured) : []).map((viewport) => {
      const id = unusedId(ids, scenario.name, viewport.label);
      const hasSteps = steps !== undefined;
      const settings = {
        id,
        name,
        path: maskAddresses(path),
        filePath,
        hasSteps,
        viewport,
        categories,
      };
      return { settings, scenario };
    });
  });
}

function resolveViewports(
  wanted: readonly (string | Config['viewports'][number])[],
  config: Config,
): Viewport[] {
  const custom = config.viewports.filter((each) => typeof each === 'object');
  const known = [...custom, ...Object.values(PRESET_SCREENS)];
  const screens = wanted.map((each) => {
    if (typeof each === 'object') return each;
    const name = each.toLowerCase().replace(/^mobile$/, 'phone');
    const screen =
      known.find(({ label }) => label === each) ?? known.find(({ label }) => label === name);
    if (screen) return screen;
    const labels = known.map(({ label }) => label).join(', ');
    throw usageError(
      'UNKNOWN_VIEWPORT',
      `There is no viewport "${each}".`,
      `Choose from ${labels}.`,
    );
  });
  return [...new Set(screens)].map((screen) =>
    withThrottling(screen, config.throttling[screen.label]),
  );
}

/** `home-phone`, `add-to-cart-desktop`. A name that would clash gets a hash of itself. */
function unusedId(used: Set<string>, name: string, viewport: string): string {
  const words = maskAddresses(name).normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase();
  const slug = name === '/' ? 'home' : (words.match(/[a-z0-9]+/g) ?? []).join('-').slice(0, 60);
  const hash = createHash('sha256').update(name).digest('hex').slice(0, 6);
  const isFree = slug && !used.has(`${slug}-${viewport}`);
  const id = [slug, isFree ? '' : hash, viewport].filter(Boolean).join('-');
  used.add(id);
  return id;
}
