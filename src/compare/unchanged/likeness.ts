// What two builds of the same code may differ in: their address, build id, dates and validators.
import { brotliDecompressSync, unzipSync } from 'node:zlib';
import type { Answer } from '../../sites/hosting/replay.ts';

const BUILD_IDS = [
  /\\"b\\":\\"([\w-]{8,64})\\"/, // Next.js, app router
  /"buildId":"([\w-]{8,64})"/, // Next.js, pages router
  /\bbuildId:"([\w-]{8,64})"/, // Nuxt
];
/** Next.js keys the metadata in what it prefetches by a random id of the request. */
const NEXT_REQUEST_ID = /(?<=\["\$","[$\w]+",")[\w-]{21}(?=[vm]")/g;
/** Only their presence counts. The length is compared apart. */
const VARYING_HEADERS = ['date', 'age', 'expires', 'etag', 'last-modified', 'content-length'];
/** Another build id compresses a little differently. This many take 1 ms on the phone's link. */
const SPARE_BYTES = 200;

const DECODERS: Record<string, typeof unzipSync> = {
  br: brotliDecompressSync,
  gzip: unzipSync,
  deflate: unzipSync,
};

/** Takes out of a text all that merely tells which side it came from. */
export class Anonymiser {
  private buildId?: string;

  constructor(private readonly hosts: string[]) {}

  learnFrom(page: Answer): void {
    const html = contentOf(page);
    if (!/\/_(next|nuxt)\//.test(html)) return;
    this.buildId ??= BUILD_IDS.map((pattern) => pattern.exec(html)?.[1]).find(Boolean);
  }

  apply(text: string): string {
    const plain = this.hosts.reduce((rest, host) => rest.replaceAll(host, 'own-host'), text);
    if (!this.buildId) return plain;
    const blank = (id: string) => '#'.repeat(id.length);
    return plain.replaceAll(this.buildId, blank).replace(NEXT_REQUEST_ID, blank);
  }
}

type Seen = { answer: Answer; anonymiser: Anonymiser };

/** The part in which two answers differ, if any. */
export function differenceBetween(one: Seen, other: Seen): 'headers' | 'content' | undefined {
  if (headOf(one) !== headOf(other)) return 'headers';
  const [a, b] = [one.answer.body, other.answer.body];
  const content = ({ answer, anonymiser }: Seen) => anonymiser.apply(contentOf(answer));
  const isSame =
    a.equals(b) ||
    (Math.abs(a.length - b.length) <= SPARE_BYTES && content(one) === content(other));
  return isSame ? undefined : 'content';
}

function headOf({ answer: { status, headers, hints }, anonymiser }: Seen): string {
  const lines = Object.entries(headers).map(([name, value]) =>
    VARYING_HEADERS.includes(name) ? name : `${name}: ${value}`,
  );
  return anonymiser.apply([status, ...hints, ...lines.sort()].join('\n'));
}

/** A character for each byte, so that no two contents read the same. */
function contentOf({ headers, body }: Answer): string {
  const decode = body.length > 0 && DECODERS[headers['content-encoding'] ?? ''];
  return (decode ? decode(body) : body).toString('latin1');
}
