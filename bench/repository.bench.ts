// What we add around a project's own build and servers, and what the edge adds to a load.
import { setTimeout as sleep } from 'node:timers/promises';
import { serveFolder } from '../src/sites/hosting/static-server.ts';
import { median } from '../src/stats/summary.ts';
import { appWith, NOTE } from '../test/support/apps.ts';
import { runCli, startCli } from '../test/support/cli.ts';
import { folderWith, writeFiles } from '../test/support/folders.ts';
import { gitIn } from '../test/support/repositories.ts';
import { ARTICLE, page } from '../test/support/sites.ts';

const RUNS = 3;

// The app notes when its own work begins and ends, and when the browser first asks for a page.
const BUILD = `${NOTE} note('build began');
  fs.cpSync('page.html', 'dist/index.html');
  note('build ended');`;
const SERVER = `${NOTE} note('server began');
  require('http').createServer((request, response) => {
    if (request.headers['user-agent']) note('visit');
    response.setHeader('content-type', 'text/html').end(fs.readFileSync('dist/index.html'));
  }).listen(process.env.PORT, '127.0.0.1', () => note('server listens'));`;

/** Seconds from the start of `compare` to its first load, less the app's own work. */
async function ownSeconds(fileCount) {
  const sources = Array.from({ length: fileCount }, (_, n) => [
    `src/${n % 100}/${n}.js`,
    `// ${n}`.repeat(400),
  ]);
  const files = {
    ...Object.fromEntries(sources),
    'page.html': page(ARTICLE),
    'build.cjs': BUILD,
    'server.cjs': SERVER,
  };
  const app = appWith({ files });
  // Git reads again any file that is as new as its index, which a real checkout's are not.
  await sleep(1100);
  gitIn(app.dir, 'status');
  await runCli(['servers', 'build'], { cwd: app.dir });

  const seconds = [];
  for (let run = 0; run < RUNS; run++) {
    writeFiles(app.dir, { 'page.html': page(ARTICLE + run) });
    const startedAt = Date.now();
    const { child, done, output } = startCli(['compare', '--quick'], { cwd: app.dir });
    const timesOf = (name) =>
      app.journal().flatMap(({ step, at }) => (step === name && at > startedAt ? at : []));
    while (timesOf('visit').length === 0) {
      if (child.exitCode !== null) throw new Error(output.stderr);
      await sleep(100);
    }
    child.kill('SIGINT');
    await done;
    const span = (from, to) => Math.max(...timesOf(to)) - Math.min(...timesOf(from));
    const appMs = span('build began', 'build ended') + span('server began', 'server listens');
    seconds.push((timesOf('visit')[0] - startedAt - appMs) / 1000);
  }
  return median(seconds);
}

/** A TLS 1.3 handshake takes one round trip. */
async function edgeRoundTrips() {
  const dir = folderWith({ 'index.html': page(ARTICLE) });
  const plain = await serveFolder(dir);
  const { json } = await runCli(['measure', plain.url, dir, '--quick', '--rounds', '6', '--json']);
  await plain.close();
  const [{ metrics, viewport }] = json.tests;
  return metrics.ttfb.delta / viewport.throttling.rttMs;
}

export default async function () {
  return [
    {
      name: 'own work before the first load, 2,000 files',
      value: await ownSeconds(2000),
      unit: 's',
      atMost: 2,
    },
    {
      name: 'own work before the first load, 20,000 files',
      value: await ownSeconds(20_000),
      unit: 's',
    },
    {
      name: "the edge's addition to TTFB",
      value: await edgeRoundTrips(),
      unit: 'round trips',
      atMost: 1.3,
    },
  ];
}
