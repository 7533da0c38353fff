// From a site to a few scenario files: one for each template that has none yet.

import { existsSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { unescape as unescapeUrl } from 'node:querystring';
import { z } from 'zod';
import { loadProject, type Project } from '../../config/load.ts';
import type { UserConfig } from '../../config/schema.ts';
import { countOf } from '../../report/format.ts';
import { loadScenarios, pageScenario, type Scenario } from '../../scenarios/load.ts';
import { type RunContext, runContext } from '../../system/context.ts';
import { cannotMeasure, messageOf, usageError } from '../../system/errors.ts';
import { portablePath } from '../../system/folders.ts';
import type { DiscoveredTemplate, Discovery } from '../../verdict/scenario-writing.ts';
import { type TrialSite, withTrialSite } from '../trial-site.ts';
import { crawl } from './crawl.ts';
import { type Draft, declarationOf, draftsFor, fileWith } from './drafts.ts';
import { pageKey, pathOn } from './links.ts';
import { type Template, templatesOf } from './templates.ts';
import { tryDrafts } from './try-drafts.ts';

const optionsSchema = z.strictObject({
  site: z.string().min(1).optional().describe('An address, a folder or a git ref.'),
  config: z.custom<string | UserConfig>().optional(),
  maxPages: z.int().min(1).max(1000).default(60),
  maxScenarios: z.int().min(1).max(100).default(12),
  maxTimeMs: z.number().positive().default(40_000).describe('For the crawl.'),
  dryRun: z.boolean().default(false),
  ignoreHttpsErrors: z.boolean().default(false),
});

export type DiscoverOptions = z.input<typeof optionsSchema>;

export async function discover(
  request: DiscoverOptions = {},
  given: Partial<RunContext> = {},
): Promise<Discovery> {
  const context = runContext(given);
  const { data: options, error } = optionsSchema.safeParse(request);
  if (!options) {
    throw usageError('BAD_OPTION', z.prettifyError(error), 'See `cwv-harness discover --help`.');
  }
  const project = await loadProject(context.cwd, options.config);
  project.config.ignoreHttpsErrors ||= options.ignoreHttpsErrors;
  const existing = await loadScenarios(project);
  const configured = (project.config.pages ?? []).map((page) => pageScenario(page, project));

  const discovery = await withTrialSite(options.site, project, context, async (trial) => {
    const known = [...existing, ...configured].map(({ journey }) => journey.path);
    const { pages, paths, ...crawled } = await crawl(trial, known, options);
    const templates = await chooseScenarios(trial, templatesOf(pages, paths), {
      existing,
      configured,
      ...options,
    });
    const { dryRun } = options;
    return { site: trial.site.label, dryRun, pagesFound: paths.length, ...crawled, templates };
  });
  if (!options.dryRun) await writeScenarios(project, discovery.templates);
  return { schemaVersion: 1, ...discovery };
}

async function chooseScenarios(
  trial: TrialSite,
  templates: Template[],
  {
    existing,
    configured,
    maxScenarios,
  }: { existing: Scenario[]; configured: Scenario[]; maxScenarios: number },
): Promise<DiscoveredTemplate[]> {
  const coverOf = ({ paths }: Template, scenarios: Scenario[]) => {
    const keys = new Set(paths.map(pageKey));
    return scenarios.find(({ journey }) => keys.has(pageKey(journey.path)));
  };
  const chosen = templates.filter((each) => !coverOf(each, existing)).slice(0, maxScenarios);
  const found = new Set(templates.flatMap(({ paths }) => paths.map(pageKey)));
  const tried = await tryDrafts(
    trial,
    chosen.map(({ page: { path, controls } }) => {
      const leadsOn = (href: string) => {
        const key = pageKey(pathOn(trial.site.url, href) ?? path);
        return found.has(key) && key !== pageKey(path) && !href.includes('?');
      };
      const safe = controls.filter(
        ({ label, href }) => trial.mask(label) === label && (!href || leadsOn(href)),
      );
      return { path, drafts: draftsFor(safe) };
    }),
  );
  const taken = new Set(existing.map(({ name }) => name));

  return templates.map((template): DiscoveredTemplate => {
    const { pattern, paths, page } = template;
    const about = { pattern, pages: paths.length, startingPath: page.path };
    const result = tried[chosen.indexOf(template)];
    const addsNothing = result && 'draft' in result && result.draft.steps.length === 0;
    const cover = coverOf(template, addsNothing ? configured : existing);
    if (cover) {
      return {
        ...about,
        outcome: 'covered',
        name: trial.mask(cover.name),
        filePath: cover.journey.filePath,
      };
    }
    if (!result) return { ...about, outcome: 'over-limit' };
    if ('reason' in result) return { ...about, outcome: 'failed', reason: result.reason };
    return {
      ...about,
      outcome: 'written',
      ...scenarioFor(template, result.draft, taken, trial.project),
    };
  });
}

/** "Home", "Pricing", or "Blog page" for `/blog/*`. */
function titleOf({ pattern, page }: Template): string {
  if (pattern === '/') return 'Home';
  const wordsIn = (path: string) => unescapeUrl(pageKey(path)).match(/[\p{L}\p{M}\p{N}]+/gu);
  const words = wordsIn(pattern) ?? wordsIn(page.path) ?? ['untitled'];
  const title = words.join(' ').slice(0, 50).trim() + (pattern.endsWith('*') ? ' page' : '');
  return title.charAt(0).toUpperCase() + title.slice(1);
}

/** Under a name and in a file that nothing has yet. */
function scenarioFor(
  template: Template,
  draft: Draft,
  taken: Set<string>,
  { root, config }: Project,
) {
  for (let number = 1; ; number++) {
    const name = number === 1 ? titleOf(template) : `${titleOf(template)} ${number}`;
    const file = resolve(
      root,
      config.scenarioDir,
      `${name.toLowerCase().replaceAll(' ', '-')}.abtest.ts`,
    );
    if (taken.has(name) || taken.has(file) || existsSync(file)) continue;
    taken.add(name).add(file);
    const { pattern, paths, page } = template;
    const others = countOf(paths.length - 1, 'other page');
    const comment =
      paths.length > 1
        ? [`// Also stands for ${others} of its template, ${encodeURI(unescapeUrl(pattern))}`]
        : [];
    return {
      name,
      filePath: portablePath(root, file),
      steps: draft.steps.map(({ annotation }) => annotation),
      source: fileWith(...comment, declarationOf(name, page.path, draft)),
    };
  }
}

async function writeScenarios({ root }: Project, templates: DiscoveredTemplate[]): Promise<void> {
  for (const { filePath, source } of templates) {
    if (!filePath || !source) continue;
    const file = resolve(root, filePath);
    try {
      await mkdir(dirname(file), { recursive: true });
      await writeFile(file, source, { flag: 'wx' });
    } catch (error) {
      const nextStep = 'Check `scenarioDir` in the config, and that you may write there.';
      throw cannotMeasure(
        'CANNOT_WRITE',
        `${filePath} was not written: ${messageOf(error)}`,
        nextStep,
      );
    }
  }
}
