import { createRequire } from 'node:module';
import type { Browser } from 'playwright-core';
import { cannotMeasure, type HarnessError, messageOf } from '../system/errors.ts';
import { newProcessTree } from '../system/processes/trees.ts';
import { requireBrowser } from './find.ts';

export interface RunningBrowser {
  browser: Browser;
  close(): Promise<void>;
}

/** Chromium refuses to run its sandbox as root. */
export function usesSandbox(): boolean {
  return process.getuid?.() !== 0 && process.env.CWV_NO_SANDBOX !== '1';
}

/** Flags for every Chromium we start. `trustedKeys` are the key hashes of our own certificates. */
export function browserFlags(trustedKeys: readonly (string | undefined)[] = []): string[] {
  const keys = [...new Set(trustedKeys)].filter(Boolean);
  return [
    // Otherwise `navigator.webdriver` tells the page that it is under test.
    '--disable-blink-features=AutomationControlled',
    ...(keys.length > 0 ? [`--ignore-certificate-errors-spki-list=${keys.join(',')}`] : []),
  ];
}

export async function launchBrowser(
  trustedKeys?: readonly (string | undefined)[],
): Promise<RunningBrowser> {
  const executablePath = requireBrowser();
  // Loaded late, as it is large, and by `require`, which spares Node scanning it for exports.
  const { chromium }: typeof import('playwright-core') = createRequire(import.meta.url)(
    'playwright-core',
  );
  const tree = newProcessTree();
  try {
    const browser = await chromium.launch({
      executablePath,
      args: browserFlags(trustedKeys),
      chromiumSandbox: usesSandbox(),
      env: { ...process.env, ...tree.env },
      handleSIGINT: false,
      handleSIGTERM: false,
      handleSIGHUP: false,
    });
    tree.ledBy(await mainProcessOf(browser));
    return { browser, close: () => browser.close().finally(() => tree.stop(0)) };
  } catch (error) {
    await tree.stop(0);
    throw launchError(executablePath, messageOf(error));
  }
}

async function mainProcessOf(browser: Browser): Promise<number> {
  const session = await browser.newBrowserCDPSession();
  const { processInfo } = await session.send('SystemInfo.getProcessInfo');
  await session.detach();
  const main = processInfo.find(({ type }) => type === 'browser');
  if (!main) throw new Error('It did not give its process id.');
  return main.id;
}

function launchError(path: string, log: string): HarnessError {
  if (/sandboxing failed|No usable sandbox|SUID sandbox|move to new namespace/i.test(log)) {
    return cannotMeasure(
      'NO_SANDBOX',
      "Chromium's sandbox cannot start here, as is common in containers and on Ubuntu 24.04.",
      'If you trust the pages you measure, set CWV_NO_SANDBOX=1 to run without it.',
    );
  }
  const cause = log.match(/\[err\] (.+)/)?.[1] ?? log.split('\n')[0];
  return cannotMeasure(
    'BROWSER_DID_NOT_START',
    `${path} did not start: ${cause}`,
    'Check that it runs by itself, or set CHROME_PATH to another Chrome, Chromium or Edge.',
  );
}
