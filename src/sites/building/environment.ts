// The variables that a side's commands see.
import { delimiter, dirname, join, resolve } from 'node:path';
import { foldersUpToRepository, isWithin } from '../../system/folders.ts';
import { envForGit } from '../../system/git.ts';
import type { Variables } from './env-files.ts';

/** What `npx` or `npm run` says of the user's checkout would send a side's commands back there. */
const ABOUT_THE_CALLER =
  /^(npm_(package_.*|lifecycle_.*|command|execpath|config_(local_prefix|call|package|workspaces?|user_agent))|INIT_CWD|PROJECT_CWD|PNPM_SCRIPT_SRC_DIR|PWD|OLDPWD|NODE_ENV|PORT2?)$/i;

/**
 * Variables that differ from one terminal or CI run to the next and change no build.
 * Any other is part of the cache key: a needless rebuild is better than a stale one.
 */
const INCIDENTAL =
  /^(_|PATH|SHLVL|COLOR|NODE|EDITOR|COLUMNS|LINES|DISPLAY|WINDOWID|STY|TMPDIR|HOSTNAME|SYSTEMD_EXEC_PID|INVOCATION_ID|JOURNAL_STREAM|SECURITYSESSIONID|LS_COLORS|(NO|FORCE)_COLOR|COLORTERM)$|^(npm_|CWV_(HARNESS_|\w+_PORT)|CONDUCTOR_|TERM|ITERM_|TMUX|KITTY_|WEZTERM_|ALACRITTY_|GNOME_|WT_|VSCODE_|CURSOR_|CLAUDE|CODEX_|SSH_|GPG_|XDG_|XPC_|DBUS_|FNM_|STARSHIP_|DIRENV_|GIT_|GITHUB_|RUNNER_|ACTIONS_|CI_(JOB|PIPELINE|RUNNER)_)/i;

const DEFAULTS: Variables = {
  NODE_ENV: 'production',
  // Builds need their tools, which npm leaves out in production mode.
  npm_config_include: 'dev',
  npm_config_audit: 'false',
  npm_config_fund: 'false',
  npm_config_update_notifier: 'false',
  COREPACK_ENABLE_DOWNLOAD_PROMPT: '0',
};

function inherited(): Variables {
  const kept = Object.entries(envForGit()).filter(([name]) => !ABOUT_THE_CALLER.test(name));
  return Object.fromEntries(kept);
}

/** The inherited variables that could change a build, in a fixed order. */
export function variablesThatMatter(): [string, string][] {
  return Object.entries(inherited())
    .filter(([name]) => !INCIDENTAL.test(name))
    .sort();
}

/** For commands run in `dir`, a folder in the copy of the repository at `userRoot`. */
export function environmentFor(dir: string, userRoot: string, configured: Variables): Variables {
  // The config's variables beat the shell's: a `prepare` step must not reset the wrong database.
  const variables = { ...DEFAULTS, ...inherited(), ...configured };
  const pathName = Object.keys(variables).find((name) => /^path$/i.test(name)) ?? 'PATH';
  const isUsersTools = (entry: string) =>
    /node_modules[/\\]\.bin[/\\]?$/.test(entry) && isWithin(userRoot, dirname(resolve(entry)));
  const path = [
    ...foldersUpToRepository(dir).map((folder) => join(folder, 'node_modules', '.bin')),
    ...(variables[pathName] ?? '').split(delimiter).filter((entry) => !isUsersTools(entry)),
  ];
  return { ...variables, [pathName]: path.join(delimiter), PWD: dir };
}
