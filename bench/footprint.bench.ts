// Start-up time against bare Node, and our own process's memory over 500 samples.
import { execFileSync, spawnSync } from 'node:child_process';
import { median } from '../src/stats/summary.ts';
import { packagePath } from '../src/system/paths.ts';
import { CLI } from '../test/support/cli.ts';
import { startComparing } from '../test/support/comparing.ts';

function secondsOf(...args) {
  const startedAt = performance.now();
  execFileSync(process.execPath, args);
  return (performance.now() - startedAt) / 1000;
}

async function memoryOverRun() {
  const shop = packagePath('examples/shop/before');
  const { child, done } = startComparing([shop, shop], { rounds: 250 });
  const megabytes = [];
  const timer = setInterval(() => {
    const { stdout } = spawnSync('ps', ['-o', 'rss=', '-p', String(child.pid)]);
    if (Number(stdout) > 0) megabytes.push((Number(stdout) * 1024) / 1e6);
  }, 250);
  const { json } = await done.finally(() => clearInterval(timer));
  if (json.tests[0].rounds !== 250) throw new Error('The run did not take its 250 rounds.');
  return megabytes;
}

export default async function measure() {
  const extra = Array.from({ length: 15 }, () => secondsOf(CLI, '--help') - secondsOf('-e', '0'));
  const megabytes = await memoryOverRun();
  const quarter = (nth) =>
    median(megabytes.slice((megabytes.length * (nth - 1)) / 4, (megabytes.length * nth) / 4));
  return [
    { name: '--help, beyond bare Node', value: median(extra), unit: 's', atMost: 0.1 },
    {
      name: 'peak memory over 500 samples',
      value: Math.max(...megabytes),
      unit: 'MB',
      atMost: 250,
    },
    {
      name: 'last quarter over second quarter',
      value: quarter(4) / quarter(2),
      unit: '×',
      atMost: 1.1,
    },
  ];
}
