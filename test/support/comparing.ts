// Comparisons of fixture sites through the built command.
import { startCli } from './cli.ts';
import { folderWith } from './folders.ts';
import { serveRoutes } from './sites.ts';

/** Six rounds are the fewest that can give a verdict, and then only with this large a budget. */
export const BRISK = {
  alpha: 0.2,
  viewports: ['phone'],
  throttling: { phone: { rttMs: 4, downKbps: null, upKbps: null, cpuSlowdown: 1 } },
};

/** Each run has a home of its own, so that tests which mostly wait can overlap. */
export function startComparing(
  sides,
  { args = [], config = {}, files = {}, rounds = 6, env = {} } = {},
) {
  const hasOwnConfig = Object.keys(files).some((name) => name.startsWith('cwv.config'));
  const cwd = folderWith({
    ...(!hasOwnConfig && { 'cwv.config.json': { ...BRISK, ...config } }),
    ...files,
  });
  const flags = ['--categories', 'perf', '--json', ...(rounds ? ['--rounds', String(rounds)] : [])];
  return startCli(['compare', ...sides, ...flags, ...args], {
    cwd,
    env: { CWV_HARNESS_HOME: folderWith(), ...env },
  });
}

/** Serves the routes of two sites and compares them. `test` is the first test's result. */
export async function compareRoutes(baseline, candidate, options) {
  const sites = await Promise.all([baseline, candidate].map((routes) => serveRoutes(routes)));
  const run = await startComparing(
    sites.map(({ url }) => url),
    options,
  ).done;
  await Promise.all(sites.map(({ close }) => close()));
  const test = run.json.tests?.[0];
  return { ...run, sites, test, tags: test?.chips.map(({ tag }) => tag) };
}
