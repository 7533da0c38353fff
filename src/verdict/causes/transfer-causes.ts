// Why a request that both sides make took longer, once it had begun.
import { sum } from '../../stats/summary.ts';
import { amountChange, NOTABLE_BYTES } from './changes.ts';
import { largest } from './diagnosis.ts';
import { about, code, type Finding, ms, size } from './finding.ts';
import { changeOf, clearDelta, typical } from './paired.ts';
import { type Evidence, type Fetched, type Resource, seriesOf } from './resources.ts';

interface Twins {
  baseline: Resource;
  candidate: Resource;
}

/** Growth of less than this share of a file cannot be why it is much slower. */
const NOTABLE_GROWTH = 0.03;

/** A response that begins this soon after another has ended was waiting for it. */
const BACK_TO_BACK_MS = 30;

const waitMs = ({ start, firstByte }: Fetched) => firstByte && firstByte - start;
const downloadMs = ({ firstByte, end }: Fetched) => end && end - (firstByte ?? end);

export function transferCauses(file: Twins, evidence: Evidence): Finding[] {
  const { baseline, candidate } = file;
  const longer = (pick: (request: Fetched) => number | null) =>
    Math.max(0, clearDelta(changeOf(seriesOf(baseline, pick), seriesOf(candidate, pick))));
  // The page's own wait is its first byte, which is explained apart.
  const [wait, download] = [candidate.isPage ? 0 : longer(waitMs), longer(downloadMs)];
  const name = code(candidate.name);
  const queued = wait > download ? queueCause(candidate, wait + download, evidence) : undefined;
  if (queued) return [queued];
  const answer: Finding = {
    kind: 'request-wait',
    ...about(candidate),
    amount: wait,
    worse: `${name} waits ${ms(wait)} longer for its server's answer`,
    better: `${name} gets its server's answer ${ms(wait)} sooner`,
  };
  // A full link delays the first byte too, but by less than it draws out the download.
  const isLinkFull = download >= wait;
  const heavier = heavierCauses(file, download + (isLinkFull ? wait : 0), evidence);
  if (heavier.length > 0) return isLinkFull ? heavier : [answer, ...heavier];
  const slower: Finding = {
    kind: candidate.isPage ? 'document-stream' : 'request-download',
    ...about(candidate),
    amount: download,
    worse: `${name} is no larger, but the server takes ${ms(download)} longer to finish sending it`,
    better: `${name} is no smaller, but the server finishes sending it ${ms(download)} sooner`,
  };
  return [answer, slower].filter(({ amount }) => amount > 0);
}

/** On one HTTP/2 connection, an answer can sit behind the whole of a file that has grown. */
function queueCause(file: Resource, lateMs: number, evidence: Evidence): Finding | undefined {
  const isRightAfter = (ahead: Resource) => {
    const rounds = file.rounds.map((request, round) => {
      const { firstByte, end } = ahead.rounds[round] ?? {};
      if (!request?.firstByte || !firstByte || !end) return 0;
      const fillsWait = end - Math.max(firstByte, request.start) > lateMs / 2;
      return Number(fillsWait && Math.abs(request.firstByte - end) <= BACK_TO_BACK_MS);
    });
    return sum(rounds) >= rounds.length / 3;
  };
  for (const { baseline, candidate } of evidence.files) {
    if (!baseline || !candidate || candidate === file || !isRightAfter(candidate)) continue;
    const grown = candidate.bytes - baseline.bytes;
    if (grown < Math.max(NOTABLE_BYTES, baseline.bytes * NOTABLE_GROWTH)) continue;
    const behind = `${code(file.name)} waits`;
    return {
      kind: 'request-size',
      ...about(candidate),
      amount: lateMs,
      worse: `${code(candidate.name)} grew by ${size(grown)}, and ${behind} behind it`,
      better: `${code(baseline.name)} shrank by ${size(grown)}, and ${behind} less behind it`,
    };
  }
}

/** Shares `lateMs` between the file's own growth and that of the downloads beside it. */
function heavierCauses(file: Twins, lateMs: number, evidence: Evidence): Finding[] {
  const { baseline, candidate } = file;
  const floor = Math.max(NOTABLE_BYTES, baseline.bytes * NOTABLE_GROWTH);
  const grown = Math.max(0, clearDelta(amountChange(file, 'bytes', evidence), floor));
  const rivals = largest(
    evidence.files.flatMap((other) => {
      if (!other.candidate || other.candidate === candidate) return [];
      const bytes = bytesDuring(other.candidate, candidate) - bytesDuring(other.baseline, baseline);
      return bytes >= floor ? { ...other, candidate: other.candidate, bytes } : [];
    }),
    ({ bytes }) => bytes,
    Infinity,
  );
  // A longer download overlaps more of its neighbours, which is then effect and not cause.
  const blamed = rivals.filter(
    (other) => grown === 0 || other.candidate.bytes - (other.baseline?.bytes ?? 0) >= NOTABLE_BYTES,
  );
  const crowding = sum(blamed.map(({ bytes }) => bytes));
  const name = code(candidate.name);
  const [from, to] = [baseline, candidate].map(({ bytes }) => size(bytes));
  const found: Finding[] = [];
  if (grown > 0) {
    found.push({
      kind: 'request-size',
      ...about(candidate),
      amount: (lateMs * grown) / (grown + crowding),
      worse: `${name} grew by ${size(grown)} (${from} → ${to})`,
      better: `${code(baseline.name)} shrank by ${size(grown)} (${to} → ${from})`,
    });
  }
  const rival = blamed[0]?.candidate;
  if (rival) {
    const others = blamed.length > 1 ? ` and ${blamed.length - 1} more` : '';
    const files = `${code(rival.name)} (${size(rival.bytes)})${others}`;
    found.push({
      kind: 'bandwidth',
      ...about(rival),
      amount: (lateMs * crowding) / (grown + crowding),
      worse: `${name} loses bandwidth to ${files}`,
      better: `${name} loses less bandwidth to ${files}`,
    });
  }
  return found;
}

/** About how much of one file arrives while another is on its way. */
function bytesDuring(other: Resource | undefined, file: Resource): number {
  const arrived = file.rounds.map((request, round) => {
    const beside = other?.rounds[round];
    if (!request?.end || !beside?.firstByte) return 0;
    const end = beside.end ?? request.end;
    const overlapMs = Math.min(end, request.end) - Math.max(beside.firstByte, request.start);
    return (beside.bytes * Math.max(0, overlapMs)) / Math.max(1, end - beside.firstByte);
  });
  return typical(arrived);
}
