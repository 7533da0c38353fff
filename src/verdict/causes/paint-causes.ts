// Why a paint came later. We walk back from it: to the request that it waited for, to the part of
// that request that took longer, and, if it began later, to what that was waiting for in turn.
import { sum } from '../../stats/summary.ts';
import { about, code, type Finding, ms, size } from './finding.ts';
import { isRedirect, type Load, lcpRequest, medianLoad } from './loads.ts';
import type { Match } from './matching.ts';
import { changeOf, clearDelta, type Series, typical } from './paired.ts';
import { scriptCauses } from './reaction-causes.ts';
import { type Evidence, type Resource, seriesOf } from './resources.ts';
import { transferCauses } from './transfer-causes.ts';

/** Requests that a paint or another request may wait for, though the browser does not say so. */
const MAY_BE_AWAITED = ['Script', 'Fetch', 'XHR', 'Font', 'Stylesheet'];
/** The network's clock and the page's agree to about this. */
const SLACK_MS = 10;
/** Less than this is noise, and is not followed up. */
const FLOOR_MS = 20;
const SAME_PAINT_MS = 50;
const LONGEST_PATH = 12;

type File = Match<Resource> & { candidate: Resource };

/** Something that happens later on the candidate: a paint, or the start of a request. */
interface Moment {
  baselineAt: number;
  candidateAt: number;
  /** How much of its lateness is to be explained. */
  lateMs: number;
  /** The image that is painted, or the file that asks for the request. */
  needs?: File;
  /** Requests that are on the path already. */
  visited: Resource[];
}

export function paintCauses(metric: 'lcp' | 'fcp', evidence: Evidence): Finding[] {
  const afterFirstByte = (loads: readonly Load[]): Series =>
    loads.map(({ metrics }) => metrics[metric] && metrics[metric] - (metrics.ttfb ?? 0));
  const change = changeOf(afterFirstByte(evidence.baseline), afterFirstByte(evidence.candidate));
  const lateMs = clearDelta(change);
  if (!change || lateMs < FLOOR_MS) return firstByteCauses(evidence);

  // Where the first paint is also the largest, it has waited for the same image.
  const isLargest = typical(evidence.candidate.map(paintGapMs)) < SAME_PAINT_MS;
  const [before, after] = [evidence.baseline, evidence.candidate].map((loads) =>
    metric === 'lcp' || isLargest ? medianLoad(loads, 'lcp') : undefined,
  );
  const needs = after && imageFile(evidence, before, after);
  const moment = { baselineAt: change.baseline, candidateAt: change.candidate, lateMs, needs };
  const isNewImage = needs && !needs.baseline;
  const found = isNewImage ? [] : waitCauses({ ...moment, visited: [] }, evidence);
  const rest = lateMs - sum(found.map(({ amount }) => amount));
  return [...firstByteCauses(evidence), ...found, ...restCause(rest, lateMs, before, after)];
}

const paintGapMs = ({ metrics: { lcp, fcp } }: Load) => lcp && fcp && lcp - fcp;

/** The LCP images of the two sides are compared with each other, whatever their names. */
function imageFile({ files }: Evidence, before: Load | undefined, after: Load): File | undefined {
  const on = (side: 'baseline' | 'candidate', load?: Load) => {
    const url = load && lcpRequest(load)?.url;
    return url ? files.find((file) => file[side]?.url === url)?.[side] : undefined;
  };
  const candidate = on('candidate', after);
  return candidate && { baseline: on('baseline', before), candidate };
}

export function firstByteCauses({ baseline, candidate }: Evidence): Finding[] {
  const ttfb = (loads: readonly Load[]) => loads.map(({ metrics }) => metrics.ttfb);
  const amount = clearDelta(changeOf(ttfb(baseline), ttfb(candidate)));
  if (amount < FLOOR_MS) return [];
  const hops = (loads: readonly Load[]) =>
    medianLoad(loads, 'ttfb')?.detail.requests.findIndex((each) => !isRedirect(each)) ?? 0;
  const isRedirected = hops(candidate) > hops(baseline);
  return [
    {
      kind: isRedirected ? 'redirect' : 'first-byte',
      amount,
      worse: isRedirected
        ? `a new redirect delays the page's first byte by ${ms(amount)}`
        : `the server sends the page's first byte ${ms(amount)} later`,
      better: isRedirected
        ? `with a redirect gone, the page's first byte comes ${ms(amount)} sooner`
        : `the server sends the page's first byte ${ms(amount)} sooner`,
    },
  ];
}

const endOf = (resource?: Resource) => typical(seriesOf(resource, ({ end }) => end));

function waitCauses(moment: Moment, evidence: Evidence): Finding[] {
  const awaited = awaitedFile(moment, evidence);
  const found = awaited ? requestCauses(awaited.file, awaited.lateMs, moment, evidence) : [];
  const hadLoaded = ({ url }: Finding) =>
    !evidence.files.some(
      ({ candidate }) =>
        candidate?.url === url && !candidate?.isPage && endOf(candidate) > moment.candidateAt,
    );
  const rest = moment.lateMs - (awaited?.lateMs ?? 0);
  const [script] = rest < FLOOR_MS ? [] : scriptCauses(evidence).filter(hadLoaded);
  return script ? [...found, { ...script, amount: Math.min(rest, script.amount) }] : found;
}

/** The request that came late and held this moment up, and by how much. */
function awaitedFile(moment: Moment, { files }: Evidence) {
  const { baselineAt, candidateAt, needs, visited } = moment;
  const mayBeAwaited = ({ isUsual, isPage, type }: Resource) =>
    isUsual && (isPage || MAY_BE_AWAITED.includes(type));
  const pool = [
    ...(needs ? [needs] : []),
    ...files.filter(
      (file): file is File =>
        !!file.candidate && file.candidate !== needs?.candidate && mayBeAwaited(file.candidate),
    ),
  ].filter(({ candidate }) => !visited.includes(candidate));
  const isCertain = (resource: Resource) =>
    resource.isBlocking || resource === needs?.candidate || resource === needs?.baseline;
  const baselineReadyAt = (counts: (resource: Resource) => boolean) =>
    Math.max(
      0,
      ...files
        .flatMap(({ baseline }) => (baseline && counts(baseline) ? endOf(baseline) : []))
        .filter((end) => end <= baselineAt + SLACK_MS),
    );
  const [certainAt, possibleAt] = [baselineReadyAt(isCertain), baselineReadyAt(mayBeAwaited)];

  const lateness = ({ baseline, candidate }: File) => {
    const isNew = !baseline || (candidate.isBlocking && !baseline.isBlocking);
    const beyond = endOf(candidate) - (isCertain(candidate) ? certainAt : possibleAt);
    if (isNew) return beyond;
    // The baseline did not wait for a request that it painted without. HTML is used as it comes.
    if (!(endOf(baseline) <= baselineAt + SLACK_MS) && !candidate.isPage) return 0;
    const [before = [], after = []] = [baseline, candidate].map((each) =>
      seriesOf(each, ({ end }) => end),
    );
    return Math.min(clearDelta(changeOf(before, after)), endOf(candidate) - certainAt);
  };
  const late = pool
    .filter(({ candidate }) => candidate.isPage || endOf(candidate) <= candidateAt + SLACK_MS)
    .map((file) => ({ file, lateMs: Math.min(moment.lateMs, lateness(file)) }))
    .filter(({ lateMs }) => lateMs >= FLOOR_MS);
  // One that accounts for most of the delay; of those, one that we know was needed; then the last.
  const rank = ({ file: { candidate }, lateMs }: (typeof late)[number]) => [
    Number(lateMs >= moment.lateMs / 2),
    Number(isCertain(candidate)),
    endOf(candidate) <= candidateAt + SLACK_MS ? endOf(candidate) : 0,
  ];
  return late.sort((a, b) => firstDifference(rank(b), rank(a)))[0];
}

const firstDifference = (a: number[], b: number[]) =>
  a.map((value, index) => value - (b[index] ?? 0)).find((difference) => difference !== 0) ?? 0;

/** Shares `lateMs` among the reasons that this request ended later. */
function requestCauses(file: File, lateMs: number, moment: Moment, evidence: Evidence): Finding[] {
  const { baseline, candidate } = file;
  if (candidate.isBlocking && !baseline?.isBlocking) return [blockingCause(file, lateMs)];
  if (!baseline) return [chainCause(file, lateMs, moment, evidence)];
  const starts = changeOf(
    seriesOf(baseline, ({ start }) => start),
    seriesOf(candidate, ({ start }) => start),
  );
  const startLateMs = candidate.isPage ? 0 : clearDelta(starts);
  const found = transferCauses({ baseline, candidate }, evidence);
  if (starts && startLateMs >= FLOOR_MS && moment.visited.length < LONGEST_PATH) {
    const asker = askerOf(candidate, evidence);
    const start = {
      baselineAt: starts.baseline,
      candidateAt: starts.candidate,
      lateMs: startLateMs,
      needs: asker?.candidate.isPage ? undefined : asker,
      visited: [...moment.visited, candidate],
    };
    const upstream = waitCauses(start, evidence);
    const amount = startLateMs - sum(upstream.map((each) => each.amount));
    const name = code(candidate.name);
    const by = start.needs ? `, by ${code(start.needs.candidate.name)}` : '';
    found.push(...upstream, {
      kind: 'request-late',
      ...about(candidate),
      amount,
      worse: `${name} is requested ${ms(startLateMs)} later${by}`,
      better: `${name} is requested ${ms(startLateMs)} sooner`,
    });
  }
  const scale = Math.min(1, lateMs / sum(found.map(({ amount }) => amount)));
  return found.map((each) => ({ ...each, amount: each.amount * scale }));
}

function askerOf({ initiator }: Resource, { files }: Evidence): File | undefined {
  return files.find((file): file is File => !!initiator && file.candidate?.url === initiator);
}

function blockingCause({ baseline, candidate }: File, amount: number): Finding {
  const file = `${code(candidate.name)} (${size(candidate.bytes)})`;
  return {
    kind: 'render-blocking',
    ...about(candidate),
    amount,
    worse: baseline ? `${file} now blocks rendering` : `${file} is new, and blocks rendering`,
    better: `${file} no longer blocks rendering`,
  };
}

/** A new request that the moment waited for, with the new ones that led to it. */
function chainCause(file: File, amount: number, { visited }: Moment, evidence: Evidence): Finding {
  const links = [file.candidate];
  let asker = askerOf(file.candidate, evidence);
  while (asker && !asker.baseline && !asker.candidate.isPage && !links.includes(asker.candidate)) {
    links.unshift(asker.candidate);
    asker = askerOf(asker.candidate, evidence);
  }
  const waiter = visited.at(-1);
  const from = asker && !asker.candidate.isPage ? [asker.candidate] : [];
  const chain = [...from, ...links, ...(waiter ? [waiter] : [])];
  const what =
    chain.length === 1
      ? `a request for ${code(file.candidate.name)} (${size(file.candidate.bytes)})`
      : `${links.length === 1 ? 'an extra request' : `${links.length} extra requests`} in the chain ${chain.map(({ name }) => code(name)).join(' → ')}`;
  return {
    kind: chain.length === 1 ? 'request-added' : 'request-chain',
    ...about(waiter ?? file.candidate),
    amount,
    worse: `the page now waits for ${what}`,
    better: `the page no longer waits for ${what}`,
  };
}

/** What is left when requests and scripts have had their share. */
function restCause(amount: number, lateMs: number, before?: Load, after?: Load): Finding[] {
  if (amount < lateMs / 2) return [];
  const [was, now] = [before, after].map((load) => load?.detail.lcp);
  const isOther = was && now && (was.text !== now.text || !was.url !== !now.url);
  if (isOther && was.element !== now.element) {
    const image = after && lcpRequest(after);
    const heavy = `${code(now.element)}${image ? `, an image of ${size(image.bytes)}` : ''}`;
    return [
      {
        kind: 'lcp-element',
        subject: now.element,
        amount,
        worse: `the largest element was ${code(was.element)}, and is now ${heavy}`,
        better: `the largest element is now ${code(was.element)}, and was ${heavy}`,
      },
    ];
  }
  const subject = now?.element || undefined;
  const told = (when: string, such: string) =>
    `${subject ? code(subject) : 'the first content'} is shown ${ms(amount)} ${when}, and no request or script accounts for it; look for a timer, an animation or ${such} rendering`;
  return [
    {
      kind: 'idle',
      subject,
      amount,
      worse: told('later', 'heavier'),
      better: told('sooner', 'lighter'),
    },
  ];
}
