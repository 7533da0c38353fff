// From the samples that gave a test's verdicts to the reasons for them.
import type { LoadDetail } from '../../browser/load-detail.ts';
import { isUsable, pairUp, type Sample, WARM_UP_ROUND } from '../../sampling/sample.ts';
import type { MetricResult } from '../metric.ts';
import { labelOf } from '../site-metrics.ts';
import { phaseChanges, requestChanges, scriptChanges, shiftChanges } from './changes.ts';
import { diagnose, largest } from './diagnosis.ts';
import { type Finding, ms, size } from './finding.ts';
import { isLoad } from './loads.ts';
import { firstByteCauses, paintCauses } from './paint-causes.ts';
import { rounded } from './paired.ts';
import {
  blockingCauses,
  interactionCauses,
  scriptCauses,
  shiftCauses,
  sizeCauses,
} from './reaction-causes.ts';
import { type Evidence, evidenceOf, swapped } from './resources.ts';
import type { Cause, CauseFields } from './schema.ts';

export { causeFields } from './schema.ts';

/** A finding is told if it accounts for this share of a change. */
const NOTABLE_SHARE = 0.25;
const MOST_PER_METRIC = 2;

const FINDERS: Record<string, (evidence: Evidence) => Finding[]> = {
  lcp: (evidence) => paintCauses('lcp', evidence),
  fcp: (evidence) => paintCauses('fcp', evidence),
  tbt: blockingCauses,
  cls: shiftCauses,
  inp: interactionCauses,
  ttfb: firstByteCauses,
  jsBytes: (evidence) => sizeCauses(evidence, 'Script'),
  totalBytes: (evidence) => sizeCauses(evidence),
};

export function explain(
  samples: readonly Sample<LoadDetail>[],
  metrics: Record<string, MetricResult>,
): CauseFields {
  const rounds = pairUp(samples)
    .filter(isUsable)
    .flatMap(({ baseline, candidate }) =>
      isLoad(baseline) && isLoad(candidate) ? { baseline, candidate } : [],
    );
  const evidence = evidenceOf(
    rounds.map(({ baseline }) => baseline),
    rounds.map(({ candidate }) => candidate),
  );
  // A page that is new, or broken on the other side, may have had no more than its warm-up.
  const diagnosisOf = (side: string) => {
    const own = samples.filter((sample) => sample.side === side);
    return diagnose(own.filter(({ round }) => round !== WARM_UP_ROUND)) ?? diagnose(own);
  };
  return {
    causes: rounds.length > 0 ? causesOf(metrics, evidence) : [],
    lcpPhases: phaseChanges(evidence),
    changes: {
      requests: requestChanges(evidence),
      scripts: scriptChanges(evidence),
      shifts: shiftChanges(evidence),
    },
    diagnosis: { baseline: diagnosisOf('baseline'), candidate: diagnosisOf('candidate') },
  };
}

function causesOf(metrics: Record<string, MetricResult>, evidence: Evidence): Cause[] {
  const moved = Object.entries(metrics).filter(([, { verdict }]) => /worse|better/.test(verdict));
  const deciding = moved.filter(([, { decides }]) => decides);
  // A regression goes before a gain, and a metric that moved four times as far before the usual order.
  const weightOf = ({ verdict, delta, threshold }: MetricResult) =>
    (verdict === 'worse' ? 100 : 0) +
    Math.floor(Math.log2(Math.abs(delta ?? 0) / (threshold || 1)) / 2);
  const chosen = (deciding.length > 0 ? deciding : moved).sort(
    ([, a], [, b]) => weightOf(b) - weightOf(a),
  );
  const causes: Cause[] = [];
  for (const cause of chosen.flatMap(([name, metric]) => causesOfMetric(name, metric, evidence))) {
    const told = causes.find((each) => isSameCause(each, cause));
    if (told) told.alsoExplains.push(cause.metric);
    else causes.push(cause);
  }
  return causes;
}

function isSameCause(a: Cause, b: Cause): boolean {
  const isAlike = a.kind === b.kind && (a.subject === b.subject || a.kind === 'idle');
  return isAlike && a.kind !== 'unknown' && a.metric !== b.metric && a.delta * b.delta > 0;
}

function causesOfMetric(name: string, metric: MetricResult, evidence: Evidence): Cause[] {
  const delta = metric.delta ?? 0;
  const whole = Math.abs(delta);
  const findings = (FINDERS[name] ?? scriptCauses)(delta > 0 ? evidence : swapped(evidence));
  // One script can delay two phases, and is then found twice in the same words.
  const notable = largest(findings, ({ amount }) => amount, MOST_PER_METRIC)
    .filter(({ amount }) => amount >= whole * NOTABLE_SHARE)
    .filter(({ worse }, index, all) => all.findIndex((each) => each.worse === worse) === index);
  const shown =
    metric.unit === 'ms' ? ms(whole) : metric.unit ? size(whole) : +whole.toPrecision(3);
  const opening = `${labelOf(name)} ${delta > 0 ? '+' : '-'}${shown}`;
  const shared = () => ({ metric: name, alsoExplains: [], delta });
  if (notable.length === 0) {
    const text = `${opening}: the samples do not show a single cause.`;
    return [{ ...shared(), amount: null, kind: 'unknown', text }];
  }
  return notable.map(({ kind, subject, url, amount, worse, better }, index) => ({
    ...shared(),
    amount: rounded(Math.sign(delta) * Math.min(whole, amount)),
    kind,
    subject,
    url,
    text: `${index === 0 ? opening : `${labelOf(name)}, also`}: ${delta > 0 ? worse : better}.`,
  }));
}
