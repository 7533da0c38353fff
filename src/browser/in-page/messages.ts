// What the probe in the page tells us. Times are epoch milliseconds, the one clock that
// successive documents and our own process share.
import type { LargestPaint } from '../load-detail.ts';

/** The function, visible only in the probe's world, that carries its messages. */
export const PROBE_BINDING = 'cwvReport';

export type PageEvent = { at: number } & (
  | { kind: 'document'; url: string }
  | { kind: 'ready'; firstByteAt: number; blockingUrls: string[] }
  | { kind: 'paint'; isContentful: boolean }
  | ({ kind: 'lcp' } & LargestPaint)
  | { kind: 'shift'; value: number; hadRecentInput: boolean; elements: string[] }
  | { kind: 'task'; durationMs: number }
  | { kind: 'script'; durationMs: number; url: string }
  | { kind: 'measure'; durationMs: number; name: string }
  | { kind: 'input' }
  | { kind: 'mutation' }
  | {
      kind: 'event';
      type: string;
      interactionId: number;
      durationMs: number;
      processingStartAt: number;
      processingEndAt: number;
      element: string;
    }
);

export type EventOf<Kind extends PageEvent['kind']> = Extract<PageEvent, { kind: Kind }>;

/** What a look at the settled page shows. */
export interface PageState {
  url: string;
  hasContent: boolean;
  asksForPassword: boolean;
  noLcpReason?: string;
}

/** The probe's global, `cwvProbe`. */
export interface Probe {
  /** Reports whatever the observers still hold. */
  flush(): void;
  inspect(): PageState;
  /** Reports changes to the DOM from now on, in this document. */
  watchMutations(): void;
}
