import type { PageEvent } from './in-page/messages.ts';
import { ofKind } from './probe.ts';

const MAX_MEASURES = 20;

/**
 * How long each annotated step took, from its first input to the page's last answer to it.
 * The page's own clock is used where it can be: Playwright polls, which adds hundreds of ms of noise.
 */
export function stepTimes(
  annotations: readonly { name: string; at: number }[],
  events: readonly PageEvent[],
  stepsEndedAt: number,
): Record<string, number> {
  const times: Record<string, number> = {};
  annotations.forEach(({ name, at }, index) => {
    const nextAt = annotations[index + 1]?.at;
    const during = events.filter((event) => event.at >= at && event.at < (nextAt ?? Infinity));
    const startAt = ofKind(during, 'input')[0]?.at ?? at;
    const answeredAt = during.reduce((latest, event) => Math.max(latest, answerTime(event)), 0);
    const endAt = answeredAt > startAt ? answeredAt : (nextAt ?? stepsEndedAt);
    const key = `step:${name}`;
    times[key] = (times[key] ?? 0) + endAt - startAt;
  });
  return times;
}

function answerTime(event: PageEvent): number {
  if (event.kind === 'event') return event.at + event.durationMs;
  return ['mutation', 'paint', 'lcp'].includes(event.kind) ? event.at : 0;
}

/** The page's own `performance.measure` entries, added up by name. */
export function measureTimes(events: readonly PageEvent[]): Record<string, number> {
  const times = new Map<string, number>();
  for (const { name, durationMs } of ofKind(events, 'measure')) {
    const key = `measure:${name}`;
    if (times.has(key) || times.size < MAX_MEASURES) {
      times.set(key, (times.get(key) ?? 0) + durationMs);
    }
  }
  return Object.fromEntries(times);
}
