// A 20-page Next.js site on which one page changed: the default comparison against sampling all.
import { execFileSync } from 'node:child_process';
import { hasChip } from '../src/verdict/chips.ts';
import { startCli } from '../test/support/cli.ts';
import { folderWith, writeFiles } from '../test/support/folders.ts';
import { gitIn, repositoryWith } from '../test/support/repositories.ts';
import { busyScript } from '../test/support/sites.ts';
import { NEXT_FILES, NEXT_PAGES, nextPage, pageFile } from './support/next-site.ts';
import { NEXT_DEPENDENCIES } from './support/packages.ts';
import { timed } from './support/timing.ts';

const TARGET = 5;
/** Sampling all takes half an hour. It is stopped once it has shown the target to be met. */
const PATIENCE = TARGET * 1.04;
const [CHANGED, DELAYED, LONG, LAZY] = [7, 2, 5, 12].map((number) => `/guides/${number}`);

const rewrite = (path, parts) => ({ [pageFile(path)]: nextPage(path, parts) });
const withHeaders = (headers) => ({
  'next.config.mjs': `export default { headers: async () => ${JSON.stringify(headers)} }`,
});

const SITE = {
  ...NEXT_FILES,
  ...withHeaders([]),
  ...rewrite(LONG, { extra: `<data value={'tide '.repeat(20_000)} />` }),
  ...rewrite(LAZY, {
    imports: `import Script from 'next/script';`,
    extra: '<Script src="/chart.js" strategy="lazyOnload" />',
  }),
  'public/chart.js': busyScript(0),
  'package.json': {
    scripts: { build: 'next build', start: 'next start' },
    dependencies: NEXT_DEPENDENCIES,
  },
  'cwv.config.json': { pages: [...new Set([CHANGED, ...NEXT_PAGES])] },
};

const BLOCKING_SCRIPT = {
  ...rewrite(CHANGED, { extra: '<script src="/guide.js" />' }),
  'public/guide.js': busyScript(600),
};

/** None of these changes a byte of any page's HTML. */
const QUIET_CHANGES = {
  [DELAYED]: [
    "a server's delay",
    rewrite(DELAYED, { before: 'await new Promise((done) => setTimeout(done, 400));' }),
  ],
  [LONG]: [
    'a response header',
    withHeaders([{ source: LONG, headers: [{ key: 'Cache-Control', value: 'no-transform' }] }]),
  ],
  [LAZY]: ['a lazily loaded script', { 'public/chart.js': busyScript(600) }],
};

async function compare(cwd, flags, limitSeconds = 3600) {
  const env = { NEXT_TELEMETRY_DISABLED: '1' };
  const { child, done } = startCli(['compare', ...flags, '--json'], { cwd, env });
  const limit = setTimeout(() => child.kill('SIGINT'), 1000 * limitSeconds);
  const { result, seconds } = await timed(() => done.finally(() => clearTimeout(limit)));
  if (!result.json?.tests) throw new Error(result.stderr);
  const { tests } = result.json;
  const regressed = tests.filter((test) => hasChip(test, 'regression'));
  return {
    seconds,
    tests,
    regressed,
    pages: [...new Set(regressed.map(({ name }) => name))].join(),
  };
}

export default async function measure() {
  const dir = folderWith(SITE);
  execFileSync('npm', ['install', '--package-lock-only'], { cwd: dir });
  repositoryWith({}, dir);

  writeFiles(dir, Object.assign({}, ...Object.values(QUIET_CHANGES).map(([, files]) => files)));
  const quiet = await compare(dir, ['--quick', '--pages', Object.keys(QUIET_CHANGES).join()]);
  gitIn(dir, 'checkout', '--', '.');

  // A first, short run builds the change, so that neither timed run does.
  writeFiles(dir, BLOCKING_SCRIPT);
  await compare(dir, ['--quick', '--pages', '/']);
  const skipping = await compare(dir, []);
  console.error(`  The default took ${skipping.seconds.toFixed(0)} s.`);
  const sampling = await compare(dir, ['--sample-all'], PATIENCE * skipping.seconds);

  const count = ({ tests }, holds) => tests.filter(holds).length;
  const isSame = [skipping, sampling].every(({ pages }) => pages === CHANGED);
  return [
    {
      name: `default: ${count(skipping, (test) => test.unchanged)} of 40 tests unchanged`,
      value: skipping.seconds,
      unit: 's',
    },
    {
      name: `sampling all: ${count(sampling, (test) => test.rounds > 0)} of 40 tests reached`,
      value: sampling.seconds,
      unit: 's',
    },
    {
      name: 'faster, at least',
      value: sampling.seconds / skipping.seconds,
      unit: '×',
      atLeast: TARGET,
    },
    {
      name: `both find the one page (${skipping.pages}; ${sampling.pages})`,
      value: Number(isSame),
      atLeast: 1,
    },
    ...Object.entries(QUIET_CHANGES).map(([path, [change]]) => ({
      name: `${change} is found`,
      value: quiet.regressed.filter(({ name }) => name === path).length,
      atLeast: 1,
    })),
  ];
}
