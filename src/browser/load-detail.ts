// What a load leaves in the sample file beside its metrics. Times are in milliseconds from the
// start of the navigation. Addresses on the site under test are paths, so that sides can be matched.

export interface LoadDetail {
  /** Set when the load ended on another page than the one asked for. */
  redirectedTo?: string;
  watchedMs: number;
  lcp: LargestPaint | null;
  /** The likely reason, when there is no LCP. */
  noLcpReason?: string;
  consoleErrors: string[];
  requests: RequestDetail[];
  /** Main-thread time in frames of 50 ms or more, by script. Inline scripts go by their page. */
  scripts: { url: string; ms: number }[];
  /** The shifts that make up the CLS. */
  shifts: { at: number; value: number; elements: string[] }[];
  /** The interaction that gave the INP. */
  interaction?: Interaction;
  /** On the one warm-up of a test that then needed no rounds. Its CPU was not slowed. */
  unchanged?: { requests: number; marginMs: number };
}

export interface LargestPaint {
  /** A short CSS path. */
  element: string;
  /** The start of its text. */
  text: string;
  /** Its image, if it has one. */
  url: string;
  /** In square CSS pixels. */
  size: number;
}

export interface RequestDetail {
  url: string;
  method: string;
  /** As DevTools names it: Document, Script, Stylesheet, Image, Font, Fetch and so on. */
  type: string;
  /** The document or script that asked for it. */
  initiator?: string;
  status: number | null;
  /** As transferred. */
  bytes: number;
  start: number;
  firstByte: number | null;
  /** Null if it was still loading when the sample ended. */
  end: number | null;
  renderBlocking?: true;
  error?: string;
}

export interface Interaction {
  /** The event, such as `click` or `keydown`. */
  type: string;
  element: string;
  inputDelayMs: number;
  processingMs: number;
  presentationMs: number;
}
