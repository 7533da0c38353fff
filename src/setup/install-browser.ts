import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import which from 'which';
import { findBrowser } from '../browser/find.ts';
import type { RunContext } from '../system/context.ts';
import { cannotMeasure } from '../system/errors.ts';

type Command = [string, ...string[]];

/** By package manager. Only Debian packs the headless shell apart. */
const SYSTEM_INSTALLS: Command[][] = [
  [
    ['apt-get', 'update'],
    ['apt-get', 'install', '-y', 'chromium', 'chromium-headless-shell'],
  ],
  [['dnf', 'install', '-y', 'chromium']],
  [['apk', 'add', 'chromium']],
  [['pacman', '-S', '--noconfirm', 'chromium']],
];

/** Installs a browser unless there is one: Playwright's download, or else the system's packages. */
export async function installBrowser(
  context: RunContext,
): Promise<{ path: string; installed: boolean }> {
  const present = findBrowser();
  if (present) return { path: present, installed: false };

  for (const { what, commands } of waysToInstall()) {
    context.onProgress({ kind: 'note', message: `Installing ${what}.` });
    const path = (await runAll(commands, context.signal)) && findBrowser();
    if (path) return { path, installed: true };
  }
  throw cannotMeasure(
    'BROWSER_INSTALL_FAILED',
    "Neither Playwright's download nor the system's packages gave a browser; their output is above.",
    'Install Chrome, Chromium or Edge yourself. If it is not found then, set CHROME_PATH.',
  );
}

function waysToInstall(): { what: string; commands: Command[] }[] {
  const playwright = dirname(
    createRequire(import.meta.url).resolve('playwright-core/package.json'),
  );
  const cli: Command = [process.execPath, join(playwright, 'cli.js')];
  const isRoot = process.getuid?.() === 0;
  const download: Command[] = [[...cli, 'install', 'chromium-headless-shell']];
  // A bare container lacks the libraries that the download needs.
  if (isRoot && which.sync('apt-get', { nothrow: true })) {
    download.push([...cli, 'install-deps', 'chromium-headless-shell']);
  }
  const sudo: Command = process.stdin.isTTY ? ['sudo'] : ['sudo', '--non-interactive'];
  return [
    { what: "Chromium's headless shell from Playwright's download", commands: download },
    ...SYSTEM_INSTALLS.filter(([first]) => first && which.sync(first[0], { nothrow: true })).map(
      (commands) => ({
        what: `the system's packages: ${commands.at(-1)?.join(' ')}`,
        commands: commands.map((command): Command => (isRoot ? command : [...sudo, ...command])),
      }),
    ),
  ];
}

async function runAll(commands: Command[], signal: AbortSignal): Promise<boolean> {
  for (const [program, ...args] of commands) {
    // These stay in our process group, unlike our other children: sudo needs the terminal.
    const child = spawn(program, args, { stdio: ['inherit', 2, 2], signal });
    const [code] = await once(child, 'exit').catch(() => [null]);
    signal.throwIfAborted();
    if (code !== 0) return false;
  }
  return true;
}
