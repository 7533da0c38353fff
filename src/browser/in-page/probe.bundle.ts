// Runs first in every document, in a world of its own, where the page can neither see it nor
// overwrite what it uses. It only forwards entries: the page's CPU is slowed, and ours is not.
import { describeElement } from './describe-element.ts';
import { inspectPage } from './inspect-page.ts';
import { type PageEvent, PROBE_BINDING, type Probe } from './messages.ts';

/** The fields of Chromium's entries that TypeScript's DOM types lack. */
interface Entry extends PerformanceEventTiming {
  element?: Element | null;
  url: string;
  size: number;
  value: number;
  hadRecentInput: boolean;
  sources: { node: Node | null }[];
  scripts: { startTime: number; duration: number; sourceURL: string; invoker: string }[];
  interactionId: number;
}

const world = globalThis as unknown as { cwvProbe: Probe; [PROBE_BINDING](json: string): void };
const epoch = (time: number) => performance.timeOrigin + time;
const report = (events: PageEvent[]) =>
  events.length && world[PROBE_BINDING](JSON.stringify(events));
let hasLcp = false;

function toEvents(entry: Entry): PageEvent[] {
  const at = epoch(entry.startTime);
  const durationMs = entry.duration;
  switch (entry.entryType) {
    case 'paint':
      return [{ kind: 'paint', at, isContentful: entry.name === 'first-contentful-paint' }];
    case 'largest-contentful-paint': {
      hasLcp = true;
      const text = (entry.element?.textContent ?? '').trim().slice(0, 500).replace(/\s+/g, ' ');
      const element = describeElement(entry.element);
      return [{ kind: 'lcp', at, element, text, url: entry.url.slice(0, 2000), size: entry.size }];
    }
    case 'layout-shift': {
      const elements = entry.sources.map(({ node }) => describeElement(node)).filter(Boolean);
      const { value, hadRecentInput } = entry;
      return [{ kind: 'shift', at, value, hadRecentInput, elements }];
    }
    case 'longtask':
      return [{ kind: 'task', at, durationMs }];
    case 'long-animation-frame':
      return entry.scripts.map(({ startTime, duration, sourceURL, invoker }) => ({
        kind: 'script',
        at: epoch(startTime),
        durationMs: duration,
        url: sourceURL || invoker,
      }));
    case 'measure':
      return [{ kind: 'measure', at, durationMs, name: entry.name.slice(0, 100) }];
    default:
      if (!entry.interactionId) return [];
      return [
        {
          kind: 'event',
          at,
          durationMs,
          type: entry.name,
          interactionId: entry.interactionId,
          processingStartAt: epoch(entry.processingStart),
          processingEndAt: epoch(entry.processingEnd),
          element: describeElement(entry.target),
        },
      ];
  }
}

function reportReady(): void {
  const [navigation] = performance.getEntriesByType('navigation') as PerformanceNavigationTiming[];
  const blockingUrls = performance
    .getEntriesByType('resource')
    .filter((entry) => 'renderBlockingStatus' in entry && entry.renderBlockingStatus === 'blocking')
    .map(({ name }) => name);
  const firstByteAt = epoch(navigation?.responseStart ?? 0);
  report([{ kind: 'ready', at: epoch(performance.now()), firstByteAt, blockingUrls }]);
}

function start(): void {
  const reportEntries = (entries: PerformanceEntryList) =>
    report((entries as Entry[]).flatMap(toEvents));
  const observer = new PerformanceObserver((list) => reportEntries(list.getEntries()));
  for (const type of [
    'paint',
    'largest-contentful-paint',
    'layout-shift',
    'longtask',
    'long-animation-frame',
    'measure',
    'first-input',
    'event',
  ]) {
    observer.observe({ type, buffered: true, durationThreshold: 16 } as PerformanceObserverInit);
  }
  const flush = () => reportEntries(observer.takeRecords());
  const mutations = new MutationObserver(() =>
    report([{ kind: 'mutation', at: epoch(performance.now()) }]),
  );

  report([{ kind: 'document', at: epoch(0), url: location.href }]);
  addEventListener('DOMContentLoaded', reportReady, { once: true, capture: true });
  addEventListener('beforeunload', flush, { capture: true });
  for (const type of ['pointerdown', 'keydown', 'change']) {
    const onInput = ({ isTrusted, timeStamp }: Event) =>
      isTrusted && report([{ kind: 'input', at: epoch(timeStamp) }]);
    addEventListener(type, onInput, { capture: true, passive: true });
  }
  world.cwvProbe = {
    flush,
    inspect: () => inspectPage(hasLcp),
    watchMutations: () =>
      mutations.observe(document, { subtree: true, childList: true, characterData: true }),
  };
}

if (window === top && location.protocol.startsWith('http')) start();
