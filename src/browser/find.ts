import { existsSync, readdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import which from 'which';
import { cannotMeasure } from '../system/errors.ts';

const FULL_BROWSER_COMMANDS = [
  'google-chrome-stable',
  'google-chrome',
  'chromium',
  'chromium-browser',
  'microsoft-edge',
];

/**
 * The browser to measure with, or null. The headless shell comes first: it opens a context in a
 * third of the time, and its blocking times vary far less.
 */
export function findBrowser(): string | null {
  const chosen = process.env.CHROME_PATH;
  if (chosen) {
    const path = onPath(chosen);
    if (path) return path;
    throw cannotMeasure(
      'NO_BROWSER',
      `CHROME_PATH is "${chosen}", which is not a program.`,
      "Point it at the browser's executable, or unset it.",
    );
  }
  const candidates = [
    ...['chromium-headless-shell', 'chrome-headless-shell'].map(onPath),
    ...downloadedShells(),
    ...FULL_BROWSER_COMMANDS.map(onPath),
    ...usualPlaces(),
  ];
  return candidates.find((path) => path && existsSync(path)) ?? null;
}

export function requireBrowser(): string {
  const path = findBrowser();
  if (path) return path;
  throw cannotMeasure(
    'NO_BROWSER',
    'No Chrome, Chromium or Edge was found.',
    'Run `cwv-harness install-browser`, or set CHROME_PATH.',
  );
}

const onPath = (command: string) => which.sync(command, { nothrow: true });

/** Headless shells that Playwright has downloaded, newest first. */
function downloadedShells(): string[] {
  const { PLAYWRIGHT_BROWSERS_PATH, LOCALAPPDATA, XDG_CACHE_HOME } = process.env;
  const caches: Partial<Record<NodeJS.Platform, string>> = {
    darwin: join(homedir(), 'Library', 'Caches'),
    win32: LOCALAPPDATA,
  };
  const cache = caches[process.platform] ?? XDG_CACHE_HOME ?? join(homedir(), '.cache');
  const root = PLAYWRIGHT_BROWSERS_PATH || join(cache, 'ms-playwright');
  if (!existsSync(root)) return [];
  return readdirSync(root)
    .filter((name) => name.startsWith('chromium_headless_shell-'))
    .sort((a, b) => b.localeCompare(a, 'en', { numeric: true }))
    .flatMap((name) =>
      readdirSync(join(root, name), { recursive: true, encoding: 'utf8' })
        .filter((file) => /[\\/](chrome-headless-shell|headless_shell)(\.exe)?$/.test(file))
        .map((file) => join(root, name, file)),
    );
}

function usualPlaces(): string[] {
  if (process.platform === 'darwin') {
    return ['Google Chrome', 'Chromium', 'Microsoft Edge'].flatMap((name) =>
      ['/', homedir()].map((root) => join(root, `Applications/${name}.app/Contents/MacOS/${name}`)),
    );
  }
  if (process.platform === 'win32') {
    const programs = [
      'Google/Chrome/Application/chrome.exe',
      'Microsoft/Edge/Application/msedge.exe',
    ];
    const roots = ['LOCALAPPDATA', 'PROGRAMFILES', 'PROGRAMFILES(X86)'].flatMap(
      (name) => process.env[name] ?? [],
    );
    return programs.flatMap((program) => roots.map((root) => join(root, program)));
  }
  return ['/opt/google/chrome/chrome'];
}
