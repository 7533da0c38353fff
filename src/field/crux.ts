// The Chrome UX Report API. Every window is 28 days long, so neighbours overlap.
import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import { pagePath } from '../config/pages.ts';
import type { Config } from '../config/schema.ts';
import type { RunContext } from '../system/context.ts';
import { cannotMeasure, messageOf } from '../system/errors.ts';
import { dayOf, FIELD_METRICS, type FieldMetric } from '../verdict/real-users/series.ts';
import type { FieldWindow } from './record.ts';

export type CruxSettings = NonNullable<Config['field']['crux']>;

const API_NAMES: Record<FieldMetric, string> = {
  lcp: 'largest_contentful_paint',
  inp: 'interaction_to_next_paint',
  cls: 'cumulative_layout_shift',
  fcp: 'first_contentful_paint',
  ttfb: 'experimental_time_to_first_byte',
};
const MOST_WEEKS = 40;
const TRIES = 3;
const TIMEOUT_MS = 30_000;
/** The quota is for a minute. */
const QUOTA_SECONDS = 60;

const day = z
  .object({ year: z.int(), month: z.int(), day: z.int() })
  .transform((date) => dayOf(Date.UTC(date.year, date.month - 1, date.day)));
const period = z.object({ firstDate: day, lastDate: day });
// CLS comes as a string, and a gap as null.
const p75 = z.union([z.number(), z.string()]).nullish();
const answerSchema = z.object({
  record: z.object({
    metrics: z
      .record(
        z.string(),
        z.object({
          percentiles: z.object({ p75 }).optional(),
          percentilesTimeseries: z.object({ p75s: z.array(p75) }).optional(),
        }),
      )
      .default({}),
    collectionPeriod: period.optional(),
    collectionPeriods: z.array(period).optional(),
  }),
});
type CruxRecord = z.output<typeof answerSchema>['record'];

/** Yields as it goes, so that a failure half-way keeps what came before it. */
export async function* cruxWindows(
  settings: CruxSettings,
  key: string,
  context: RunContext,
): AsyncGenerator<{ windows: FieldWindow[]; notes: string[] }> {
  const { origin } = new URL(settings.origin);
  for (const page of [null, ...new Set(settings.pages.map(pagePath))]) {
    for (const device of new Set(settings.devices)) {
      const subject = `${origin}${page ?? ''} (${device})`;
      context.onProgress({ kind: 'status', message: `Asking CrUX about ${subject}` });
      const question = {
        ...(page === null ? { origin } : { url: origin + page }),
        ...(device === 'all' ? {} : { formFactor: device.toUpperCase() }),
        metrics: Object.values(API_NAMES),
      };
      let found = 0;
      // The history fills in the weeks before the first snapshot, and any that were missed.
      for (const [method, body] of [
        ['queryHistoryRecord', { ...question, collectionPeriodCount: MOST_WEEKS }],
        ['queryRecord', question],
      ] as const) {
        const address = `${settings.endpoint.replace(/\/+$/, '')}/v1/records:${method}`;
        const record = await query(address, key, body, context);
        const windows = record ? windowsIn(record).map((each) => ({ page, device, ...each })) : [];
        found += windows.length;
        yield { windows, notes: [] };
      }
      if (found === 0) yield { windows: [], notes: [`CrUX has no data on ${subject}.`] };
    }
  }
}

function windowsIn({ metrics, collectionPeriod, collectionPeriods }: CruxRecord) {
  const periods = collectionPeriods ?? (collectionPeriod ? [collectionPeriod] : []);
  return periods.flatMap((dates, at) => {
    const p75: FieldWindow['p75'] = {};
    for (const metric of FIELD_METRICS) {
      const { percentiles, percentilesTimeseries } = metrics[API_NAMES[metric]] ?? {};
      const value = Number.parseFloat(String(percentilesTimeseries?.p75s[at] ?? percentiles?.p75));
      if (Number.isFinite(value)) p75[metric] = value;
    }
    return Object.keys(p75).length > 0 ? [{ ...dates, p75 }] : [];
  });
}

/** Null when CrUX has no data, which is usual for a page with few visitors. */
async function query(address: string, key: string, body: object, context: RunContext) {
  for (let tries = 1; ; tries++) {
    const { status, retryAfter, json } = await post(address, key, body, context.signal);
    if (status === 404 && json?.error?.status === 'NOT_FOUND') return null;
    const answer = answerSchema.safeParse(json);
    if (status === 200 && answer.success) return answer.data.record;
    if ((status !== 429 && status < 500) || tries === TRIES) throw refusal(status, json);
    const usual = status === 429 ? QUOTA_SECONDS : tries;
    const seconds = Math.min(/^\d+$/.test(retryAfter) ? +retryAfter : usual, 2 * QUOTA_SECONDS);
    context.onProgress({ kind: 'note', message: `CrUX answered ${status}. Waiting ${seconds} s.` });
    await sleep(seconds * 1000, undefined, { signal: context.signal });
  }
}

type ErrorBody = { error?: { status?: string; message?: string } } | null;

async function post(address: string, key: string, body: object, signal: AbortSignal) {
  try {
    const response = await fetch(`${address}?${new URLSearchParams({ key })}`, {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify(body),
      redirect: 'manual',
      signal: AbortSignal.any([signal, AbortSignal.timeout(TIMEOUT_MS)]),
    });
    const json = (await response.json().catch(() => null)) as ErrorBody;
    return { status: response.status, retryAfter: response.headers.get('retry-after') ?? '', json };
  } catch (error) {
    const cause = messageOf((error as Error).cause ?? error);
    throw cannotMeasure('CRUX_UNREACHABLE', `CrUX did not answer: ${cause}`, 'Check the network.');
  }
}

function refusal(status: number, json: ErrorBody) {
  const message = `CrUX answered ${status}: ${json?.error?.message ?? 'not a CrUX record.'}`;
  if (status === 429) {
    return cannotMeasure('CRUX_QUOTA', message, 'Try again later, or ask about fewer pages.');
  }
  const nextStep =
    status >= 500
      ? 'Try again later.'
      : 'Check field.crux, and that the key is valid and has the Chrome UX Report API enabled.';
  return cannotMeasure('CRUX_REFUSED', message, nextStep);
}
