// Why the page became busier, less steady, slower to react or heavier.
import type { Interaction, RequestDetail } from '../../browser/load-detail.ts';
import { commonest } from '../timing-stage.ts';
import { requestChanges, scriptChanges, shiftChanges } from './changes.ts';
import { fileName } from './file-names.ts';
import { code, type Finding, ms, size } from './finding.ts';
import { type Load, medianLoad } from './loads.ts';
import { changeOf, clearDelta, typical } from './paired.ts';
import type { Evidence } from './resources.ts';

/** A shift that comes within this time of a response is put down to it. */
const SHIFT_FOLLOWS_MS = 200;

const SHIFT_ADVICE: Record<string, string> = {
  Image: 'give the image a width and height',
  Font: "match the fallback font's metrics, or preload it",
};

export function scriptCauses(evidence: Evidence): Finding[] {
  return scriptChanges(evidence)
    .filter((script) => script.ms.delta > 0)
    .map(({ name, url, ms: { delta } }) => {
      const [script, time] = [code(name), ms(delta)];
      const runs = name === 'inline scripts' ? 'run' : 'runs';
      return {
        kind: 'script-time',
        subject: name,
        url: url.candidate ?? undefined,
        amount: delta,
        worse: url.baseline
          ? `${script} ${runs} ${time} longer on the main thread`
          : `${script} is new, and runs for ${time} on the main thread`,
        better: url.baseline
          ? `${script} ${runs} for ${time} less on the main thread`
          : `${script}, which ran for ${time} on the main thread, is gone`,
      };
    });
}

/** TBT counts from the first paint, so the same work weighs more when that comes sooner. */
export function blockingCauses(evidence: Evidence): Finding[] {
  const scripts = scriptCauses(evidence);
  const fcp = (loads: readonly Load[]) => loads.map(({ metrics }) => metrics.fcp);
  const amount = -clearDelta(changeOf(fcp(evidence.baseline), fcp(evidence.candidate)));
  if (scripts.length > 0 || amount <= 0) return scripts;
  const told = (when: string, share: string) =>
    `scripts run as long as before, but the first paint comes ${ms(amount)} ${when}, so ${share} of their work counts`;
  return [
    { kind: 'paint-order', amount, worse: told('sooner', 'more'), better: told('later', 'less') },
  ];
}

export function shiftCauses(evidence: Evidence): Finding[] {
  return shiftChanges(evidence)
    .filter(({ value }) => value.delta > 0)
    .map(({ element, value }) => {
      const shifts = evidence.candidate.map((load) => {
        const own = load.detail.shifts.filter(({ elements }) => elements[0] === element);
        const at = own.sort((a, b) => b.value - a.value)[0]?.at;
        return { at, trigger: at === undefined ? undefined : responseBefore(at, load) };
      });
      const url = commonest(shifts.map(({ trigger }) => trigger?.url ?? ''));
      const type = shifts.find(({ trigger }) => trigger?.url === url)?.trigger?.type ?? '';
      const at = typical(shifts.map((shift) => shift.at));
      const when = url
        ? ` as ${code(fileName(url))} arrives`
        : at
          ? ` ${ms(at)} into the load`
          : '';
      const advice = SHIFT_ADVICE[type] ?? 'reserve the space for what appears or grows above it';
      return {
        kind: url ? 'shift-after-request' : 'shift',
        subject: url ? fileName(url) : element,
        url: url || undefined,
        amount: value.delta,
        worse: `${code(element)} moves${when}; ${advice}`,
        better: `${code(element)} ${value.baseline > 0 ? 'moves less' : 'no longer moves'}${when}`,
      };
    });
}

function responseBefore(at: number, { detail }: Load): RequestDetail | undefined {
  // An image takes up its space as soon as its first bytes have given its size.
  const gapOf = ({ type, firstByte, end }: RequestDetail) =>
    Math.min(
      ...[end, type === 'Image' ? firstByte : null].map((time) =>
        time !== null && time <= at ? at - time : Infinity,
      ),
    );
  return detail.requests
    .filter((request) => request.type !== 'Document' && !request.renderBlocking)
    .filter((request) => gapOf(request) <= SHIFT_FOLLOWS_MS)
    .sort((a, b) => gapOf(a) - gapOf(b))[0];
}

export function interactionCauses(evidence: Evidence): Finding[] {
  const slowest = medianLoad(evidence.candidate, 'inp')?.detail.interaction;
  if (!slowest) return [];
  const subject = slowest.element || 'the page';
  const event = `the ${slowest.type} on ${code(subject)}`;
  const script = scriptCauses(evidence)[0]?.subject;
  const within = script ? `, in ${code(script)}` : '';
  const phase = (
    kind: Finding['kind'],
    field: keyof Interaction & `${string}Ms`,
    told: (change: string) => string,
  ): Finding => {
    const times = (loads: readonly Load[]) =>
      loads.map(({ detail }) => detail.interaction?.[field]);
    const amount = clearDelta(changeOf(times(evidence.baseline), times(evidence.candidate)));
    const [worse, better] = [told(`${ms(amount)} more`), told(`${ms(amount)} less`)];
    return { kind, subject, amount, worse, better };
  };
  return [
    phase(
      'interaction-input',
      'inputDelayMs',
      (by) => `${event} waits ${by} for other work${within}`,
    ),
    phase('interaction-handler', 'processingMs', (by) => `handling ${event} takes ${by}${within}`),
    phase('interaction-paint', 'presentationMs', (by) => `painting after ${event} takes ${by}`),
  ];
}

export function sizeCauses(evidence: Evidence, onlyType?: string): Finding[] {
  return requestChanges(evidence)
    .filter(({ type }) => !onlyType || type === onlyType)
    .filter(({ kinds }) => kinds.includes('added') || kinds.includes('grown'))
    .map(({ name, url, bytes: { delta } }) => ({
      kind: url.baseline ? 'request-size' : 'request-added',
      subject: name,
      url: url.candidate ?? undefined,
      amount: delta,
      worse: `${code(name)} ${url.baseline ? `grew by ${size(delta)}` : `(${size(delta)}) is new`}`,
      better: `${code(name)} ${url.baseline ? `shrank by ${size(delta)}` : `(${size(delta)}) is gone`}`,
    }));
}
