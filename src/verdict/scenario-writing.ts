// The results of `discover` and `assess`.

export interface Assessment {
  schemaVersion: 1;
  scenarios: number;
  /** The site of the trial run, if there was one. */
  site: string | null;
  findings: {
    rule: string;
    scenario: string;
    filePath: string;
    line: number;
    message: string;
    nextStep: string;
  }[];
}

export interface DiscoveredTemplate {
  /** The addresses of its pages, such as `/blog/*`. */
  pattern: string;
  /** Pages that were not opened count for the template of those with similar addresses. */
  pages: number;
  startingPath: string;
  outcome: 'written' | 'covered' | 'failed' | 'over-limit';
  /** The new scenario, or the one that covers the template already. */
  name?: string;
  filePath?: string;
  source?: string;
  steps?: string[];
  reason?: string;
}

export interface Discovery {
  schemaVersion: 1;
  site: string;
  dryRun: boolean;
  pagesFound: number;
  pagesOpened: number;
  /** The limit that ended the crawl while there was more to see. */
  stoppedBy: 'max-pages' | 'max-time' | null;
  templates: DiscoveredTemplate[];
  leftOut: { path: string; reason: string }[];
}
