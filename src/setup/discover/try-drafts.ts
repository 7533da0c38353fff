// A draft is kept only if the very code that would be written passes in every viewport.

import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import pMap from 'p-map';
import { testsOf } from '../../compare/tests.ts';
import { loadScenarios, type Scenario } from '../../scenarios/load.ts';
import { withScratchFolder } from '../../system/files.ts';
import { LOADS_AT_ONCE, type TrialSite } from '../trial-site.ts';
import { type Draft, declarationOf, fileWith } from './drafts.ts';
import { guarded } from './guard.ts';

/** Long enough to see a save that waits for the typing to end. */
const QUIET_MS = 1000;

interface DraftedPage {
  path: string;
  drafts: Draft[];
}

export type Tried = { draft: Draft } | { reason: string };

/** For each page, the first of its drafts that passes, or why the last one failed. */
export async function tryDrafts(trial: TrialSite, pages: DraftedPage[]): Promise<Tried[]> {
  const all = pages.flatMap(({ path, drafts }) => drafts.map((draft) => ({ path, draft })));
  if (all.length === 0) return [];
  const declarations = all.map(({ path, draft }, index) => declarationOf(`${index}`, path, draft));
  const scenarios = await withScratchFolder(async (dir) => {
    const file = join(dir, 'drafts.abtest.ts');
    await writeFile(file, fileWith(...declarations));
    return loadScenarios(trial.project, [file]);
  });

  const tryPage = async ({ path, drafts }: DraftedPage): Promise<Tried> => {
    trial.onProgress({ kind: 'status', message: `Trying a scenario for ${path}` });
    let reason = '';
    for (const draft of drafts) {
      const scenario = scenarios[all.findIndex((each) => each.draft === draft)] as Scenario;
      reason = await failureOf(trial, scenario);
      if (!reason) return { draft };
    }
    return { reason: trial.mask(reason) };
  };
  return pMap(pages, tryPage, { concurrency: LOADS_AT_ONCE });
}

async function failureOf(trial: TrialSite, scenario: Scenario): Promise<string> {
  const failures = testsOf([scenario], trial.project.config).map(({ settings: { viewport } }) => {
    const guard = guarded(scenario.journey);
    return trial.take({ journey: guard.journey, viewport, patienceMs: QUIET_MS }, ({ failure }) => {
      const reason = guard.stopped ?? failure?.message;
      return reason && `On ${viewport.label}: ${reason}`;
    });
  });
  return (await Promise.all(failures)).find(Boolean) ?? '';
}
