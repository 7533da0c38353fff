// Everything that differs between the sides, whether or not it moved a metric.
import { largest } from './diagnosis.ts';
import { lcpPhases, shiftsByElement } from './loads.ts';
import type { Match } from './matching.ts';
import { changeOf, clearDelta } from './paired.ts';
import { amountsOf, BARE_CODE, type Evidence, type Resource, seriesOf } from './resources.ts';
import { type CauseFields, LCP_PHASES, type RequestChange } from './schema.ts';

/** Headers and hashes alone change a response by a few hundred bytes. */
export const NOTABLE_BYTES = 1000;
const NOTABLE_DELAY_MS = 50;
const NOTABLE_SCRIPT_MS = 20;
const NOTABLE_SHIFT = 0.005;
const MAX_REQUESTS = 50;
/** To rank a delay against a size: slow 4G carries this much in a millisecond. */
const BYTES_PER_MS = 200;

type Changes = CauseFields['changes'];
type Kind = RequestChange['kinds'][number];

export function phaseChanges({ baseline, candidate }: Evidence): CauseFields['lcpPhases'] {
  const [before = [], after = []] = [baseline, candidate].map((loads) => loads.map(lcpPhases));
  const changes = LCP_PHASES.map((phase) => [
    phase,
    changeOf(
      before.map((phases) => phases?.[phase]),
      after.map((phases) => phases?.[phase]),
    ),
  ]);
  return changes.every(([, change]) => change) ? Object.fromEntries(changes) : null;
}

export function amountChange(
  file: Match<Resource>,
  amount: 'bytes' | 'scriptMs',
  evidence: Evidence,
) {
  return changeOf(
    amountsOf(file.baseline, amount, evidence.baseline),
    amountsOf(file.candidate, amount, evidence.candidate),
  );
}

export function requestChanges(evidence: Evidence): RequestChange[] {
  const changes = evidence.files.flatMap((file) => {
    const { type = BARE_CODE } = file.candidate ?? file.baseline ?? {};
    const bytes = type !== BARE_CODE && amountChange(file, 'bytes', evidence);
    if (!bytes) return [];
    const endMs = changeOf(
      seriesOf(file.baseline, ({ end }) => end),
      seriesOf(file.candidate, ({ end }) => end),
    );
    return { ...namesOf(file), type, kinds: kindsOf(file, { bytes, endMs }), bytes, endMs };
  });
  const weightOf = ({ kinds, bytes, endMs }: RequestChange) => {
    const isKnockOn = kinds.every((kind) => kind === 'delayed' || kind === 'sooner');
    const ms = isKnockOn ? Math.abs(endMs?.delta ?? 0) / 100 : NOTABLE_DELAY_MS;
    return kinds.length * (ms + Math.abs(bytes.delta) / BYTES_PER_MS);
  };
  return largest(changes, weightOf, MAX_REQUESTS);
}

function kindsOf(
  { baseline, candidate }: Match<Resource>,
  { bytes, endMs }: Pick<RequestChange, 'bytes' | 'endMs'>,
): Kind[] {
  if (!baseline && candidate?.isUsual)
    return candidate.isBlocking ? ['added', 'blocking'] : ['added'];
  if (!candidate && baseline?.isUsual) return ['removed'];
  if (!baseline?.isUsual || !candidate?.isUsual) return [];
  // A download that a sample cut short has no size to compare.
  const isWhole = [baseline, candidate].every(({ rounds }) => rounds.some((each) => each?.end));
  const either = (delta: number, up: Kind, down: Kind) =>
    delta === 0 ? [] : [delta > 0 ? up : down];
  return [
    ...either(isWhole ? clearDelta(bytes, NOTABLE_BYTES) : 0, 'grown', 'shrunk'),
    ...either(clearDelta(endMs, NOTABLE_DELAY_MS), 'delayed', 'sooner'),
    ...either(+candidate.isBlocking - +baseline.isBlocking, 'blocking', 'unblocked'),
  ];
}

export function scriptChanges(evidence: Evidence): Changes['scripts'] {
  const hasRun = (resource?: Resource) => resource?.rounds.some((each) => each?.scriptMs);
  const changes = evidence.files.flatMap((file) => {
    const isScript = hasRun(file.baseline) || hasRun(file.candidate);
    const ms = isScript && amountChange(file, 'scriptMs', evidence);
    const isInline = (file.candidate ?? file.baseline)?.isPage;
    return ms ? { ...namesOf(file), ...(isInline && { name: 'inline scripts' }), ms } : [];
  });
  return largest(changes, ({ ms }) => Math.abs(clearDelta(ms, NOTABLE_SCRIPT_MS)));
}

export function shiftChanges({ baseline, candidate }: Evidence): Changes['shifts'] {
  const [before = [], after = []] = [baseline, candidate].map((loads) =>
    loads.map(shiftsByElement),
  );
  const elements = new Set([...before, ...after].flatMap((values) => [...values.keys()]));
  const changes = [...elements].flatMap((element) => {
    const value = changeOf(
      before.map((values) => values.get(element) ?? 0),
      after.map((values) => values.get(element) ?? 0),
    );
    return value ? { element, value } : [];
  });
  return largest(changes, ({ value }) => Math.abs(clearDelta(value, NOTABLE_SHIFT)));
}

function namesOf({ baseline, candidate }: Match<Resource>) {
  return {
    name: (candidate ?? baseline)?.name ?? '',
    url: { baseline: baseline?.url ?? null, candidate: candidate?.url ?? null },
  };
}
