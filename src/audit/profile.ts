// Where one page's time and bytes go.

import { existsSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { type PlannedTest, testsOf } from '../compare/tests.ts';
import { loadProject } from '../config/load.ts';
import { refuseHeldOut } from '../experiments/held-out.ts';
import { pageScenario } from '../scenarios/load.ts';
import { type RunContext, runContext } from '../system/context.ts';
import { cannotMeasure, messageOf, usageError } from '../system/errors.ts';
import { readText, writeJson } from '../system/files.ts';
import { checked } from '../system/options.ts';
import { diagnose } from '../verdict/causes/diagnosis.ts';
import { PROFILE_VERSION, type Profile } from '../verdict/single-site/profile-schema.ts';
import { summarizeLighthouse, workOf } from './lighthouse-findings.ts';
import { lighthouseLoad } from './lighthouse-load.ts';
import { pathOnSite, withSite } from './open-site.ts';
import { type ProfileOptions, profileOptionsSchema } from './options.ts';
import { timeLoads } from './timed-loads.ts';

export async function profile(
  request: ProfileOptions = {},
  given: Partial<RunContext> = {},
): Promise<Profile> {
  const context = runContext(given);
  const options = checked(profileOptionsSchema, request, 'profile');
  const project = await loadProject(context.cwd, options.config);
  project.config.ignoreHttpsErrors ||= options.ignoreHttpsErrors ?? false;
  const scenario = pageScenario(options.page, project);
  const choice = { viewports: [options.viewport] };
  const [test] = testsOf([scenario], project.config, choice) as [PlannedTest];
  await refuseHeldOut(project, [pathOnSite(options.url, scenario.journey.path)]);
  const savedTo = options.save && (await checkedSaveFile(resolve(context.cwd, options.save)));

  return withSite(options, project, context, async (open) => {
    // Our own loads come first: they warm the server, and say more clearly why a page fails.
    const last = (await timeLoads(open, test, 1)).slice(-1);
    const failure = last[0]?.failure;
    if (failure) throw cannotMeasure(failure.code, failure.message, failure.nextStep);
    const lhr = await lighthouseLoad(open, test, 'devtools');
    if (savedTo) await writeJson(savedTo, lhr);
    return {
      schemaVersion: PROFILE_VERSION,
      site: open.site.label,
      page: last[0]?.detail?.redirectedTo ?? test.settings.path,
      viewport: test.settings.viewport.label,
      diagnosis: diagnose(last),
      lighthouse: summarizeLighthouse(lhr),
      ...workOf(lhr),
      savedTo,
    };
  });
}

async function checkedSaveFile(file: string): Promise<string> {
  try {
    await mkdir(dirname(file), { recursive: true });
    const present = existsSync(file) ? await readText(file) : '';
    if (present && !present.includes('"lighthouseVersion"')) {
      throw new Error('it holds something other than a Lighthouse result.');
    }
    return file;
  } catch (error) {
    const message = `The result cannot be saved to ${file}: ${messageOf(error)}`;
    throw usageError('BAD_SAVE_FILE', message, 'Give --save another file.');
  }
}
