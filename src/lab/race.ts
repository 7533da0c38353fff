// Takes rounds of several sides until each is settled against the first. It starts no process
// itself, so simulations run through the very same code.
import { type Sampler, takeRound } from '../sampling/rounds.ts';
import { type Failure, isUsable, pairUp, type Sample, WARM_UP_ROUND } from '../sampling/sample.ts';
import { type Look, lastLook, planLooks, singleLook } from '../stats/looks.ts';
import { differencesOf, type MetricResult, type MetricRule, valuesOf } from '../verdict/metric.ts';
import { couldStillSettle } from '../verdict/outlook.ts';
import { judgeLabMetric, LAB_ALPHA, statisticFor } from '../verdict/variants/metric.ts';

interface Race {
  sides: readonly [string, ...string[]];
  rules: Record<string, MetricRule>;
  sampler: Sampler;
  /** Exactly this many, in place of planned looks up to `maxRounds`. */
  rounds?: number;
  maxRounds: number;
  onSample?: (sample: Sample) => void;
}

export interface Standing {
  failure?: Failure;
  metrics: Record<string, MetricResult>;
}

export async function race(options: Race): Promise<Map<string, Standing>> {
  const { sides, rules, sampler, rounds, maxRounds } = options;
  const [baseline, ...candidates] = sides;
  const alpha = LAB_ALPHA / (candidates.length * Object.keys(rules).length);
  const looks = rounds ? singleLook(alpha, rounds) : planLooks(alpha, maxRounds);
  const standings = new Map(sides.map((side) => [side, { metrics: {} } as Standing]));
  const standingOf = (side: string) => standings.get(side) as Standing;
  const samples: Sample[] = [];

  function onSample(sample: Sample): void {
    samples.push(sample);
    if (sample.failure) standings.set(sample.side, { failure: sample.failure, metrics: {} });
    options.onSample?.(sample);
  }

  /** Returns whether more rounds could tell more about this side. */
  function judge(side: string, look: Look): boolean {
    const pairs = pairUp(samples, baseline, side).filter(isUsable);
    const { metrics } = standingOf(side);
    let isOpen = false;
    for (const [name, rule] of Object.entries(rules)) {
      if ((metrics[name]?.verdict ?? 'undecided') !== 'undecided') continue;
      const values = valuesOf(pairs, name);
      const statistic =
        rule.unit === 'ms'
          ? 'typical'
          : statisticFor(values.flatMap((pair) => Object.values(pair)));
      const result = judgeLabMetric(values, rule, look, statistic);
      metrics[name] = result;
      isOpen ||=
        result.verdict === 'undecided' &&
        (statistic !== 'typical' ||
          couldStillSettle(differencesOf(values), result.threshold ?? 0, lastLook(looks)));
    }
    return isOpen;
  }

  let open = candidates;
  for (let round = WARM_UP_ROUND; open.length > 0 && round <= lastLook(looks).rounds; round++) {
    const turn = { test: 'lab', sides: [baseline, ...open], sampler, onSample };
    await takeRound({ ...turn, shouldRetry: () => false }, round);
    if (standingOf(baseline).failure) {
      for (const side of candidates) standingOf(side).metrics = {};
      break;
    }
    const look = looks.find((planned) => planned.rounds === round);
    open = open.filter((side) => !standingOf(side).failure && (!look || judge(side, look)));
  }
  return standings;
}
