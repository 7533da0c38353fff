// The program that `runLighthouse` starts: one browser, one load, one answer.
import { once } from 'node:events';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { messageOf } from '../../system/errors.ts';
import { readText } from '../../system/files.ts';
import { browserFlags, usesSandbox } from '../launch.ts';
import { addHeaders } from '../visit.ts';
import type { Job, JobResult } from './request.ts';
import { settingsFor } from './settings.ts';

// The parent has gone, or has its answer. Playwright ends the browser as this process exits.
process.once('disconnect', () => process.exit());
const [job] = await once(process, 'message');
process.send?.(await run(job).catch((error): JobResult => ({ error: messageOf(error) })));

async function run(job: Job): Promise<JobResult> {
  const profile = join(tmpdir(), 'profile');
  const [context, { default: lighthouse }, { CONFIG }] = await Promise.all([
    launch(job, profile),
    import('lighthouse'),
    import('./trace.ts'),
  ]);
  const browser = context.browser();
  if (!browser) return { error: 'The browser closed as it started.' };
  if (job.site.storageState) await context.setStorageState(job.site.storageState);
  // Lighthouse's own `extraHeaders` would go to every origin that the page talks to.
  await addHeaders(await browser.newBrowserCDPSession(), job.site);
  const port = Number.parseInt(await readText(join(profile, 'DevToolsActivePort')), 10);
  const result = await lighthouse(
    job.url,
    { ...settingsFor(job, browser.version()), port },
    CONFIG,
  );
  return result ? { lhr: result.lhr } : { error: 'It gave no result.' };
}

/** Lighthouse opens its tab in the browser's default context, so that is the one to set up. */
function launch({ executablePath, trustedKeys, site }: Job, profile: string) {
  const { chromium }: typeof import('playwright-core') = createRequire(import.meta.url)(
    'playwright-core',
  );
  return chromium.launchPersistentContext(profile, {
    executablePath,
    args: [
      ...browserFlags(trustedKeys),
      ...(site.ignoreHttpsErrors ? ['--ignore-certificate-errors'] : []),
      '--remote-debugging-port=0',
    ],
    chromiumSandbox: usesSandbox(),
    viewport: null,
    acceptDownloads: false,
  });
}
