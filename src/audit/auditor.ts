// Collects the evidence for one test after another, and shares what is the same for a page.
import { join } from 'node:path';
import { filmLoads } from '../browser/film.ts';
import { storeFilms } from '../compare/filmstrips.ts';
import { RUN_FILES } from '../compare/runs/run-folder.ts';
import { labelOf } from '../compare/session.ts';
import type { PlannedTest } from '../compare/tests.ts';
import { pageKey } from '../experiments/page-identity.ts';
import { appendSample } from '../sampling/sample-file.ts';
import { cannotMeasure, toProblem } from '../system/errors.ts';
import { writeJson } from '../system/files.ts';
import { isOutage } from '../verdict/load-failures.ts';
import type { AuditEvidence } from '../verdict/single-site/judge.ts';
import type { LighthouseSummary } from '../verdict/single-site/profile-schema.ts';
import type { AuditOutcome } from '../verdict/single-site/schema.ts';
import { inspect } from './inspection.ts';
import { summarizeLighthouse } from './lighthouse-findings.ts';
import { lighthouseLoad } from './lighthouse-load.ts';
import type { OpenSite } from './open-site.ts';
import { readSiteFacts, type SiteFacts } from './site-facts.ts';
import { timeLoads } from './timed-loads.ts';

const outcome = (stage: AuditOutcome['stage'], error?: AuditOutcome['error']): AuditOutcome => ({
  stage,
  kind: error ? 'error' : 'ok',
  error,
});

export class Auditor {
  private siteFacts?: SiteFacts;
  private readonly lighthouseOf = new Map<string, LighthouseSummary>();

  constructor(
    private readonly open: OpenSite,
    private readonly dir: string,
    private readonly loads: number,
  ) {}

  async evidenceFor(test: PlannedTest): Promise<AuditEvidence> {
    const { open } = this;
    open.onProgress({ kind: 'status', message: `${labelOf(test)}: reading and scanning` });
    const seen = await inspect(open, test, this.dir);
    if ('failure' in seen) {
      const { code, message, nextStep } = seen.failure;
      if (isOutage(seen.failure) && !this.siteFacts) {
        throw cannotMeasure(code, `${open.site.label} cannot be loaded. ${message}`, nextStep);
      }
      return { outcomes: [outcome(code === 'BOT_WALL' ? 'accessibility' : 'load', seen.failure)] };
    }
    this.siteFacts ??= await readSiteFacts(open);
    const { pathname, search, hash } = new URL(seen.url);
    const key = `${test.settings.viewport.label} ${pageKey(pathname + search + hash)}`;
    const { reading, scan, redirectedTo } = seen;
    const timing = test.settings.categories.includes('perf')
      ? await this.time(test, key)
      : undefined;
    return {
      ...timing,
      pageKey: key,
      redirectedTo,
      ...(scan && 'violations' in scan && scan),
      agents: reading && { ...reading, ...this.siteFacts(pathname + search) },
      outcomes: [
        outcome('load'),
        ...(timing?.outcomes ?? []),
        ...(scan ? [outcome('accessibility', 'error' in scan ? scan.error : undefined)] : []),
        reading
          ? outcome('agent readiness')
          : { stage: 'agent readiness', kind: 'skipped', reason: 'The HTML could not be read.' },
      ],
    };
  }

  private async time(test: PlannedTest, key: string): Promise<AuditEvidence> {
    const samples = await timeLoads(this.open, test, this.loads, (sample) =>
      appendSample(join(this.dir, RUN_FILES.samples), sample),
    );
    const failure = samples.at(-1)?.failure;
    if (failure) return { outcomes: [outcome('perf', failure)] };
    await this.film(test);
    try {
      const lighthouse = this.lighthouseOf.get(key) ?? (await this.runLighthouse(test));
      this.lighthouseOf.set(key, lighthouse);
      return { samples, lighthouse, outcomes: [outcome('perf'), outcome('lighthouse')] };
    } catch (error) {
      this.open.signal.throwIfAborted();
      return { samples, outcomes: [outcome('perf'), outcome('lighthouse', toProblem(error))] };
    }
  }

  /** Simulated, as PageSpeed Insights does it, so that the score is the one that people know. */
  private async runLighthouse(test: PlannedTest): Promise<LighthouseSummary> {
    const lhr = await lighthouseLoad(this.open, test, 'simulate');
    await writeJson(join(this.dir, `${test.settings.id}.lighthouse.json`), lhr);
    return summarizeLighthouse(lhr);
  }

  /** A film is an illustration, so one that fails costs the audit nothing. */
  private async film(test: PlannedTest): Promise<void> {
    const { browser, side, access, project, signal, onProgress } = this.open;
    onProgress({ kind: 'status', message: `${labelOf(test)}: filming` });
    const { id, viewport } = test.settings;
    const timeoutMs = project.config.loadTimeoutMs;
    const plan = { side, site: access, viewport, journey: test.scenario.journey, timeoutMs };
    const films = await filmLoads(browser, [plan], signal).catch(() => []);
    signal.throwIfAborted();
    await storeFilms(this.dir, id, films);
  }
}
