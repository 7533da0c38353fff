import { appendFileSync, createReadStream } from 'node:fs';
import { open } from 'node:fs/promises';
import { usageError } from '../system/errors.ts';
import { SAMPLE_VERSION, type Sample } from './sample.ts';

/** Synchronous, so that a crash loses only the sample in progress. */
export function appendSample(path: string, sample: Sample): void {
  appendFileSync(path, `${JSON.stringify(sample)}\n`);
}

/** Streams a sample file. A line torn by a crash is passed over. */
export async function* readSamples<Detail>(path: string): AsyncGenerator<Sample<Detail>> {
  for await (const { sample } of readLines<Detail>(path)) yield sample;
}

/** Returns a reader of one test's samples, so that a large run is never in memory at once. */
export async function indexSamples<Detail>(
  path: string,
): Promise<(test: string) => Promise<Sample<Detail>[]>> {
  const places = new Map<string, { offset: number; length: number }[]>();
  for await (const { sample, ...place } of readLines(path)) {
    if (!places.has(sample.test)) places.set(sample.test, []);
    places.get(sample.test)?.push(place);
  }
  return async (test) => {
    const file = await open(path);
    const readOne = async ({ offset, length }: { offset: number; length: number }) => {
      const { buffer } = await file.read(Buffer.alloc(length), 0, length, offset);
      return JSON.parse(buffer.toString()) as Sample<Detail>;
    };
    return Promise.all((places.get(test) ?? []).map(readOne)).finally(() => file.close());
  };
}

async function* readLines<Detail>(path: string) {
  let offset = 0;
  let rest = Buffer.alloc(0);
  for await (const chunk of createReadStream(path)) {
    rest = Buffer.concat([rest, chunk]);
    for (let length = rest.indexOf('\n'); length >= 0; length = rest.indexOf('\n')) {
      const sample = parseSample<Detail>(rest.toString('utf8', 0, length), path);
      if (sample) yield { sample, offset, length };
      offset += length + 1;
      rest = rest.subarray(length + 1);
    }
  }
}

function parseSample<Detail>(line: string, path: string): Sample<Detail> | null {
  let sample: Sample<Detail>;
  try {
    sample = JSON.parse(line);
  } catch {
    return null;
  }
  if (sample?.version === SAMPLE_VERSION) return sample;
  throw usageError(
    'UNKNOWN_FORMAT_VERSION',
    `${path} holds a sample of format version ${sample?.version}; this release reads ${SAMPLE_VERSION}.`,
    'Open it with the release of cwv-harness that wrote it, or a later one.',
  );
}
