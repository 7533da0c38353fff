// A verdict from real users: their p75 before and after the day that a change shipped.
import { mean, median } from '../../stats/summary.ts';
import { compareAroundShipDate } from '../real-users/change.ts';
import { FIELD_METRICS, type FieldSeries } from '../real-users/series.ts';
import { labelOf } from '../site-metrics.ts';
import { signed } from './evidence.ts';
import { outcomeOf } from './grade.ts';
import { type Grade, gate, type Objective } from './grade-schema.ts';
import { BUILT_IN_PROFILES, effectUnit } from './objective.ts';

/** The field has no TBT. What users feel of it is INP. */
export function fieldObjective(objective: Objective): Objective {
  return objective.metric === 'tbt' ? { ...objective, ...BUILT_IN_PROFILES.inp } : objective;
}

/**
 * Chosen by a fixed rule from dates alone, so that nobody can pick the series that looks best: own
 * users before CrUX, the target pages before the whole site, the lab's device before all devices.
 */
export function chooseSeries(
  all: FieldSeries[],
  wanted: { objective: Objective; shipDate: string; isMobile: boolean },
  isTarget: (page: string) => boolean,
): FieldSeries[] | { lacking: string } {
  const { objective, shipDate, isMobile } = wanted;
  const metric = FIELD_METRICS.find((name) => name === objective.metric);
  const choices = ['rum', 'crux'].flatMap((source) =>
    [true, false].flatMap((byPage) =>
      [isMobile ? 'phone' : 'desktop', 'all'].map((device) =>
        all
          .filter((each) => each.metric === metric && each.source === source)
          .filter((each) => each.device === device)
          .filter(({ page }) => (byPage ? page !== null && isTarget(page) : page === null)),
      ),
    ),
  );
  const look = (series: FieldSeries) =>
    compareAroundShipDate(series, { shipDate, alpha: 0.05, smallestEffect: 0 });
  const usable = choices
    .map((choice) => choice.filter((series) => look(series).verdict !== 'too-little-data'))
    .find((choice) => choice.length > 0);
  const [nearest] = choices.flat();
  const none = `The field ledger has no ${labelOf(objective.metric)} for the target pages or the whole site, on ${isMobile ? 'phone' : 'desktop'} or on all devices.`;
  return usable ?? { lacking: nearest ? look(nearest).explanation : none };
}

/** As across pages in the lab, the median series must gain, and none may be worse. */
export function gradeField(
  chosen: FieldSeries[],
  { objective, bar, shipDate }: { objective: Objective; bar: number; shipDate: string },
): Grade {
  const unit = effectUnit(objective.metric);
  const changes = chosen.flatMap((series) => {
    const question = { shipDate, alpha: (2 * bar) / chosen.length, smallestEffect: 0 };
    const level = mean(compareAroundShipDate(series, question).before.map(({ p75 }) => p75));
    const scale = unit === '%' ? 100 / level : 1;
    const smallestEffect = objective.smallestEffect / scale;
    const change = compareAroundShipDate(series, { ...question, smallestEffect });
    if (change.verdict === 'too-little-data') return [];
    const [low, high] = change.interval;
    const page = series.page ?? 'whole site';
    const value = change.delta * scale;
    const windows = `${change.before.length} windows before ${shipDate} and ${change.after.length} after`;
    const sentence = `${page} (${series.source}, ${series.device}): ${signed(value, unit)} over ${windows}. ${change.explanation}`;
    return [
      { page, value, low: low * scale, high: high * scale, verdict: change.verdict, sentence },
    ];
  });
  const count = (verdict: string) => changes.filter((each) => each.verdict === verdict).length;
  const holds = count('better') > changes.length / 2 && count('worse') === 0;
  const evidence = changes.map(({ sentence }) => sentence);
  const gates = [{ ...gate('field', holds ? [] : evidence, ''), evidence }];
  const middle = (key: 'value' | 'low' | 'high') => median(changes.map((each) => each[key]));
  return {
    outcome: outcomeOf('verdict', gates),
    objective,
    bar,
    effect: {
      unit,
      value: middle('value'),
      interval: [middle('low'), middle('high')],
      pValue: null,
    },
    pages: changes.map(({ page, value }) => ({ page, value })),
    gates,
  };
}
