// How soon a comparison over MCP loads its first page, once the server has run one before.
import { median } from '../src/stats/summary.ts';
import { appWith, NOTE } from '../test/support/apps.ts';
import { writeFiles } from '../test/support/folders.ts';
import { connect } from '../test/support/mcp.ts';
import { ARTICLE, page } from '../test/support/sites.ts';

const RUNS = 3;

// The app notes when its own work begins and ends, and when the browser asks for a page.
const BUILD = `${NOTE} note('build began');
  fs.cpSync('page.html', 'dist/index.html');
  note('build ended');`;
const SERVER = `${NOTE} require('http').createServer((request, response) => {
    if (request.headers['user-agent']) note('visit');
    response.setHeader('content-type', 'text/html').end(fs.readFileSync('dist/index.html'));
  }).listen(process.env.PORT, '127.0.0.1');`;

export default async function measure() {
  const app = appWith({
    files: { 'page.html': page(ARTICLE), 'build.cjs': BUILD, 'server.cjs': SERVER },
  });
  const agent = await connect(app.dir);

  /** From the call to the first request that reaches the app, less the app's own build. */
  async function secondsToFirstLoad() {
    const calledAt = Date.now();
    const answer = await agent.finish('compare', { quick: true, rounds: 1 });
    if (answer.isError) throw new Error(answer.text);
    const first = (name) =>
      app.journal().find(({ step, at }) => step === name && at > calledAt)?.at;
    const buildMs = first('build began') ? first('build ended') - first('build began') : 0;
    return (first('visit') - calledAt - buildMs) / 1000;
  }
  try {
    await secondsToFirstLoad();
    const [edited, unchanged] = [[], []];
    for (let run = 0; run < RUNS; run++) {
      writeFiles(app.dir, { 'page.html': page(ARTICLE + run) });
      edited.push(await secondsToFirstLoad());
      unchanged.push(await secondsToFirstLoad());
    }
    return [
      { name: 'First load, same files', value: median(unchanged), unit: 's', atMost: 1 },
      { name: 'First load, after an edit', value: median(edited), unit: 's', atMost: 1 },
    ];
  } finally {
    await agent.close();
  }
}
