// Every setting that affects a measurement or its grade, in a form that can be frozen and compared.
import { join } from 'node:path';
import type { Project } from '../../config/load.ts';
import { type Scenario, scenarioFiles } from '../../scenarios/load.ts';
import { readText } from '../../system/files.ts';
import { shortHash } from '../../system/ledger/lines.ts';
import { armsOf, mainViewport } from '../battery/conditions.ts';

/** Values by their dotted names. */
export type Protocol = Record<string, unknown>;

/** These can hold secrets or code, so only their hashes are stored. */
const HASHED = ['headers', 'basicAuth', 'signIn', 'beforeNavigate', 'reset'] as const;

export async function protocolOf(project: Project, measured: Scenario[]): Promise<Protocol> {
  const { config, root } = project;
  const { throttling, ...viewport } = mainViewport(config);
  const { env, ...serve } = config.serve;
  const files = scenarioFiles(project).map(async (file) => [
    file,
    digest((await readText(join(root, file))).replaceAll('\r\n', '\n')),
  ]);
  return flatten({
    pages: measured.map(({ name }) => name).sort(),
    scenarios: Object.fromEntries(await Promise.all(files)),
    viewport,
    throttling,
    experiments: { arms: armsOf(config), gates: config.experiments.gates },
    runner: config.runner,
    cloaking: config.cloaking,
    alpha: config.alpha,
    thresholds: config.thresholds,
    budgets: config.budgets,
    loadTimeoutMs: config.loadTimeoutMs,
    ignoreHttpsErrors: config.ignoreHttpsErrors,
    allowAnalytics: config.allowAnalytics,
    block: config.block,
    storageState: config.storageState,
    build: { ...config.build, timeoutMs: undefined },
    serve: { ...serve, env: digest(env), readyTimeoutMs: undefined },
    smoke: config.smoke,
    ...Object.fromEntries(HASHED.map((key) => [key, config[key] && digest(config[key])])),
  });
}

function digest(value: unknown): string {
  const plain = typeof value === 'function' ? String(value).replace(/\s+/g, ' ') : value;
  return `#${hashOfProtocol(flatten({ plain })).slice(0, 12)}`;
}

function flatten(value: unknown, name = ''): Protocol {
  if (value === undefined) return {};
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return { [name]: value };
  const parts = Object.entries(value).map(([key, each]) =>
    flatten(each, name ? `${name}.${key}` : key),
  );
  return Object.assign({}, ...parts);
}

export function hashOfProtocol(protocol: Protocol): string {
  const names = Object.keys(protocol).sort();
  return shortHash(JSON.stringify(names.map((name) => [name, protocol[name]])));
}

/** Such as `throttling.rttMs: 150 → 40`. */
export function protocolChanges(frozen: Protocol, now: Protocol): string[] {
  return Object.keys({ ...frozen, ...now }).flatMap((name) => {
    const [was, is] = [frozen, now].map((protocol) => JSON.stringify(protocol[name]) ?? 'none');
    return was === is ? [] : `${name}: ${was} → ${is}`;
  });
}
