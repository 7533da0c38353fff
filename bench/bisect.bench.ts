// `bisect` on five histories of 32 commits, each with a 200 ms regression and a commit that does not
// build. Every commit changes the page, so none is passed over as unchanged.
import { runCli } from '../test/support/cli.ts';
import { commit, gitIn, repositoryWith } from '../test/support/repositories.ts';
import { HERO, heroImage, page } from '../test/support/sites.ts';
import { timed } from './support/timing.ts';

const COMMITS = 32;
/** Where the search looks first. */
const UNBUILDABLE = 16;
const CULPRITS = [3, 11, 19, 26, 32];
/** 41 KiB take 200 ms on the phone's link. */
const [HERO_BEFORE, HERO_AFTER] = [30, 71].map(heroImage);
const BUILD = `require('node:fs').cpSync('site', 'dist', { recursive: true })`;

async function search(culprit) {
  const filesAt = (place) => ({
    'build.js': place === UNBUILDABLE ? 'process.exit(1)' : BUILD,
    'site/index.html': page(`${HERO}<p>Edition ${place}</p>`),
    'site/hero.png': place < culprit ? HERO_BEFORE : HERO_AFTER,
  });
  const config = { build: { command: 'node build.js' }, serve: { static: 'dist' } };
  const cwd = repositoryWith({ ...filesAt(0), 'cwv.config.json': config });
  const hashes = [gitIn(cwd, 'rev-parse', 'HEAD')];
  for (let place = 1; place <= COMMITS; place++) hashes.push(commit(cwd, filesAt(place)));

  const { result, seconds } = await timed(() =>
    runCli(['bisect', hashes[0], 'HEAD', '--json'], { cwd }),
  );
  const { status, suspects, steps, direct } = result.json;
  return {
    isFound: status === 'found' && suspects[0].hash === hashes[culprit],
    name: `commit ${culprit}: ${status} in ${steps.length} steps, ${direct?.delta} ms against its parent`,
    value: seconds,
    unit: 's',
  };
}

export default async function measure() {
  const rows = [];
  for (const culprit of CULPRITS) rows.push(await search(culprit));
  const found = rows.filter(({ isFound }) => isFound).length;
  return [...rows, { name: 'right answers', value: found, atLeast: CULPRITS.length }];
}
