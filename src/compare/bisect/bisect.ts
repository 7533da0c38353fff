// Finds the commit that made a metric worse. Each step is a paired comparison with GOOD, since
// timings taken at different times cannot be compared.
import { requireRepository } from '../../sites/targets.ts';
import { planLooks } from '../../stats/looks.ts';
import { type RunContext, runContext } from '../../system/context.ts';
import { HarnessError } from '../../system/errors.ts';
import { type Bisection, type Commit, narrow, standingOf } from '../../verdict/bisection.ts';
import type { MetricResult } from '../../verdict/metric.ts';
import type { Report, TestResult } from '../../verdict/report-schema.ts';
import type { TimingPlan } from '../../verdict/timing-plan.ts';
import { runComparison } from '../compare.ts';
import { planExploration, requireMeasured } from '../exploration.ts';
import type { CompareOptions } from '../options.ts';
import type { Comparison } from '../plan.ts';
import { commitsBetween } from './history.ts';

export interface BisectOptions
  extends Pick<CompareOptions, 'config' | 'pages' | 'viewports' | 'filter' | 'metric'> {
  good: string;
  bad: string;
}

export async function bisect(
  { good, bad, metric = 'lcp', viewports = ['phone'], ...options }: BisectOptions,
  given: Partial<RunContext> = {},
): Promise<Bisection> {
  const context = runContext(given);
  const planned = await planExploration({ ...options, metric, viewports }, context);
  const name = planned.options.metric ?? metric;
  const commits = await commitsBetween((await requireRepository(planned.project)).root, good, bad);
  const at = (place: number) => commits[place] as Commit;
  const last = commits.length - 1;

  const between = async (from: number, to: number, comparison: Comparison) => {
    const sides = { baseline: at(from).hash, candidate: at(to).hash };
    const report = await runComparison(
      { ...comparison, options: { ...planned.options, ...sides } },
      context,
    );
    context.signal.throwIfAborted();
    return report;
  };
  const overall = requireMeasured(
    await between(0, last, { ...planned, timing: decidedBy(name, planned) }),
  );
  const { test, whole } = mostChanged(overall, name);
  const found = {
    metric: name,
    test: { id: test.id, name: test.name, viewport: test.viewport },
    whole,
  };
  if (whole.verdict !== 'worse') {
    return {
      status: 'no-regression',
      ...found,
      suspects: [],
      causes: [],
      steps: [],
      runDir: overall.meta.runDir,
    };
  }

  const alone = {
    ...planned,
    tests: planned.tests.filter(({ settings }) => settings.id === test.id),
  };
  const timing = decidedBy(name, alone, (whole.delta ?? 0) / 2);
  const step = { ...alone, timing, skipsUnchanged: true };
  const steps: Bisection['steps'] = [];
  const ends = await narrow(last, async (place) => {
    const { result, reason } = await attempt(() => between(0, place, step), name);
    const standing = standingOf(result);
    steps.push({ ...at(place), standing, delta: result?.delta ?? null, reason });
    context.onProgress({ kind: 'note', message: `${at(place).hash.slice(0, 8)} is ${standing}.` });
    return standing;
  });

  const isWhole = ends.good === 0 && ends.bad === last;
  const check = isWhole
    ? overall
    : await between(ends.good, ends.bad, { ...alone, timing: decidedBy(name, alone) });
  const checked = check.tests.find(({ id }) => id === test.id);
  const direct = checked?.metrics[name];
  // If the direct comparison does not bear the search out, all that we know is the whole range.
  const suspects =
    direct?.verdict === 'worse' ? commits.slice(ends.good + 1, ends.bad + 1) : commits.slice(1);
  return {
    status: suspects.length === 1 ? 'found' : 'range',
    ...found,
    suspects,
    direct,
    causes: (direct?.verdict === 'worse' ? (checked ?? test) : test).causes.map(({ text }) => text),
    steps,
    runDir: check.meta.runDir,
  };
}

/** A plan in which one metric alone decides, and so has the whole error budget. */
function decidedBy(
  name: string,
  { timing, tests, project }: Comparison,
  threshold?: number,
): TimingPlan {
  const rules = Object.entries(timing.rules).map(([each, rule]) => {
    const isChosen = each === name;
    const own = isChosen && threshold ? { absolute: threshold, relative: 0 } : rule.threshold;
    return [each, { ...rule, threshold: own, decides: isChosen }];
  });
  const looks = planLooks(project.config.alpha / tests.length, project.config.maxRounds);
  return { ...timing, rules: Object.fromEntries(rules), looks, budgets: {} };
}

function mostChanged({ tests }: Report, name: string): { test: TestResult; whole: MetricResult } {
  const rank = ({ verdict, delta }: MetricResult) =>
    (verdict === 'worse' ? 1e12 : 0) + (delta ?? 0);
  const [most] = tests
    .flatMap((test) => (test.metrics[name]?.rounds ? [{ test, whole: test.metrics[name] }] : []))
    .sort((a, b) => rank(b.whole) - rank(a.whole));
  if (most) return most;
  throw new HarnessError('cannot-measure', {
    code: 'METRIC_MISSING',
    message: `No test has a value for ${name} on both commits.`,
    nextStep: 'Choose another --metric or other --pages. INP needs a scenario with steps.',
  });
}

/** A commit that does not build, serve or load has no result, only a reason. */
async function attempt(compare: () => Promise<Report>, name: string) {
  try {
    const { tests, meta } = await compare();
    const problem = tests[0]?.outcomes[0]?.error ?? meta.errors[0];
    return { result: problem ? undefined : tests[0]?.metrics[name], reason: problem?.message };
  } catch (error) {
    if (!(error instanceof HarnessError)) throw error;
    return { result: undefined, reason: error.message.split('\n')[0] };
  }
}
