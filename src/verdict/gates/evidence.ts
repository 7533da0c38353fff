// All that a battery stores, and so all that a grade depends on.
import type { LargestPaint, LoadDetail } from '../../browser/load-detail.ts';
import type { Config } from '../../config/schema.ts';
import type { SideName } from '../../config/sides.ts';
import type { Pair } from '../../sampling/sample.ts';
import type { TestResult } from '../report-schema.ts';
import type { RunEnding } from '../run.ts';

export const BATTERY_VERSION = 1;
export const DECLARABLE = ['lcp-element', 'content'] as const;

/** A battery's `battery.json`, written before its first sample. */
export interface BatteryPlan {
  version: typeof BATTERY_VERSION;
  rounds: number;
  seed: number;
  limits: Config['experiments']['gates'];
  /** Changes that were declared beforehand. */
  declared: (typeof DECLARABLE)[number][];
  hasSmoke: boolean;
  /** `arm` is null under the main conditions. A page that is no target is only guarded. */
  tests: { id: string; page: string; path: string; arm: string | null; isTarget: boolean }[];
}

/** An untimed visit. Times are milliseconds from its start. */
export interface Inspection {
  lcp: LargestPaint | null;
  lcpMs: number | null;
  /** When the load had settled, and when the first input came. */
  settledMs: number;
  inputMs: number;
  tasks: { at: number; blockingMs: number }[];
  scripts: { at: number; url: string; bytes: number }[];
  consoleErrors: string[];
  firstScreen: Content & {
    /** The mean red, green and blue of each cell of a coarse grid. */
    cells: number[];
  };
  /** After the first input and a scroll to the end. */
  wholePage?: Content;
}

export interface Content {
  words: string[];
  /** Images, videos, canvases and frames. */
  images: number;
}

/** How the HTML that another user agent gets differs, in ways that the baseline's does not. */
export interface Cloaking {
  method: 'exactly' | 'by tag sequence';
  differences: { agent: string; tags: string[] }[];
}

/** One page's entry in `probes.json`. */
export type Probe =
  | {
      ordinary: Record<SideName, Inspection[]>;
      /** Visits by a browser that says it is under test. */
      testBrowser: Record<SideName, Inspection[]>;
      cloaking: Cloaking;
    }
  | { error: string };

export interface Evidence {
  plan: BatteryPlan;
  tests: TestEvidence[];
  /** By path. */
  probes: Record<string, Probe>;
  ending: RunEnding;
}

export type TestEvidence = BatteryPlan['tests'][number] & {
  result: TestResult;
  /** The usable rounds. */
  pairs: Pair<LoadDetail>[];
};

export const nameOf = ({ page, arm }: TestEvidence): string => (arm ? `${page} (${arm})` : page);

export const mainTests = ({ tests }: Evidence) => tests.filter(({ arm }) => arm === null);

/** The pages whose probe worked. The `rounds` gate fails for the others. */
export function soundProbes({ probes }: Evidence) {
  return Object.entries(probes).flatMap(([path, probe]) =>
    'error' in probe ? [] : [{ path, ...probe }],
  );
}

/** A number for a sentence of evidence. */
export function amount(value: number, unit = ''): string {
  const rounded = Math.abs(value) >= 100 ? Math.round(value) : Number(value.toPrecision(3));
  return unit === '%' ? `${rounded}%` : `${rounded} ${unit}`.trim();
}

export function signed(value: number, unit: string): string {
  return (value > 0 ? '+' : '') + amount(value, unit);
}
