import type { CDPSession } from 'playwright-core';
import { readBundle } from '../system/paths.ts';
import { type EventOf, type PageEvent, type PageState, PROBE_BINDING } from './in-page/messages.ts';

const WORLD = 'cwv-harness';
let scripts: { probe: string; timers: string } | undefined;

/** Our end of the probe. Its calls wait for the page's main thread, and so may never return. */
export interface AttachedProbe {
  /** Everything reported so far, by all documents. It grows as the page runs. */
  events: PageEvent[];
  flush(): Promise<void>;
  inspect(): Promise<PageState>;
  watchMutations(): Promise<void>;
  /** The page's timers of a second or more. Empty unless `notesTimers` was set. */
  timers(): Promise<[setAt: number, dueAt: number][]>;
}

export async function attachProbe(cdp: CDPSession, notesTimers: boolean): Promise<AttachedProbe> {
  scripts ??= { probe: readBundle('probe'), timers: readBundle('timers') };
  const events: PageEvent[] = [];
  let contextId: number | undefined;
  let watchesMutations = false;

  async function evaluate<T>(expression: string, where?: number): Promise<T> {
    const request = { expression, contextId: where, returnByValue: true };
    const { result, exceptionDetails } = await cdp.send('Runtime.evaluate', request);
    if (exceptionDetails) throw new Error(exceptionDetails.exception?.description);
    return result.value;
  }
  const watchMutations = () => {
    watchesMutations = true;
    return evaluate<void>('cwvProbe.watchMutations()', contextId);
  };

  cdp.on('Runtime.bindingCalled', ({ name, payload, executionContextId }) => {
    if (name !== PROBE_BINDING) return;
    const reported: PageEvent[] = JSON.parse(payload);
    for (const event of reported) events.push(event);
    if (reported[0]?.kind !== 'document') return;
    contextId = executionContextId;
    if (watchesMutations) watchMutations().catch(() => {}); // It has navigated again.
  });
  const runFirst = (source: string, worldName?: string) =>
    cdp.send('Page.addScriptToEvaluateOnNewDocument', { source, worldName });
  await Promise.all([
    cdp.send('Page.enable'),
    cdp.send('Runtime.enable'),
    cdp.send('Runtime.addBinding', { name: PROBE_BINDING, executionContextName: WORLD }),
    runFirst(scripts.probe, WORLD),
    notesTimers && runFirst(scripts.timers),
  ]);
  return {
    events,
    watchMutations,
    flush: () => evaluate('globalThis.cwvProbe?.flush()', contextId),
    inspect: () => evaluate('cwvProbe.inspect()', contextId),
    timers: async () => (notesTimers ? evaluate('this[Symbol.for("timers")]?.() ?? []') : []),
  };
}

export function ofKind<Kind extends PageEvent['kind']>(events: readonly PageEvent[], kind: Kind) {
  return events.filter((event): event is EventOf<Kind> => event.kind === kind);
}

/** The events of each document, in the order in which the documents were opened. */
export function byDocument(events: readonly PageEvent[]): PageEvent[][] {
  const documents: PageEvent[][] = [];
  for (const event of events) {
    if (event.kind === 'document') documents.push([]);
    documents.at(-1)?.push(event);
  }
  return documents;
}
