// Plants changes of known size, and checks the LCP change that the command reports.
import { runCli } from '../test/support/cli.ts';
import { PLANTED, serveRoutes } from '../test/support/sites.ts';

export default async function measure() {
  const rows = [];
  for (const [name, { trueMs, routes }] of Object.entries(PLANTED)) {
    const sites = await Promise.all(routes.map((each) => serveRoutes(each)));
    const urls = sites.map(({ url }) => url);
    const { json } = await runCli(['compare', ...urls, '--quick', '--metric', 'lcp', '--json']);
    await Promise.all(sites.map(({ close }) => close()));
    const { delta, verdict, rounds } = json.tests[0].metrics.lcp;
    rows.push({
      name: `${name}: ${verdict}, ${Math.round(delta)} ms of ${trueMs} in ${rounds} rounds`,
      value: verdict === 'worse' ? (100 * Math.abs(delta - trueMs)) / trueMs : Infinity,
      unit: '% off',
      atMost: 10,
    });
  }
  return rows;
}
