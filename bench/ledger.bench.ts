// 1,000 trials of two records each, 1.3 MB in all, with one commit a trial.
import { execFileSync } from 'node:child_process';
import { appendFileSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { checkLedger } from '../src/system/ledger/check.ts';
import { appendRecord } from '../src/system/ledger/ledger.ts';
import { sealLine } from '../src/system/ledger/lines.ts';
import { stateDir } from '../src/system/paths.ts';

const TRIALS = 1000;

async function seconds(work) {
  const start = performance.now();
  await work();
  return (performance.now() - start) / 1000;
}

/** With `isBranching`, every other commit lacks the trial before it, as a branch's would. */
function ledgerWithHistory(isBranching) {
  const root = stateDir(`ledger-${isBranching}`);
  const git = (args, input) => execFileSync('git', args, { cwd: root, input, stdio: 'pipe' });
  git(['init', '-b', 'main']);
  const commits = [];
  let content = '';
  let parents = [];
  let forkAt = 0;
  for (let trial = 0; trial < TRIALS; trial++) {
    const start = content.length;
    for (const size of [200, 800]) {
      const line = sealLine({ trial, evidence: 'x'.repeat(size) }, parents);
      parents = [line.id];
      content += `${line.text}\n`;
    }
    const isBranch = isBranching && trial % 2 === 1;
    const version = isBranch ? content.slice(0, forkAt) + content.slice(start) : content;
    forkAt = start;
    const head = `commit refs/heads/main\ncommitter b <b@example.invalid> ${trial} +0000\ndata 0`;
    const change = `M 644 inline harness/trials.jsonl\ndata ${version.length}\n${version}`;
    commits.push(Buffer.from(`${head}\n${change}\n`));
  }
  git(['-c', 'pack.compression=1', 'fast-import'], Buffer.concat(commits));
  mkdirSync(join(root, 'harness'));
  appendFileSync(join(root, 'harness/trials.jsonl'), content);
  return { root, name: 'trials', schema: z.unknown() };
}

async function check(ledger) {
  const findings = await checkLedger(ledger);
  if (findings.length > 0) throw new Error(findings[0].message);
}

export default async function measure() {
  const [straight, branching] = [false, true].map(ledgerWithHistory);
  const row = async (name, work, atMost) => ({
    name,
    value: await seconds(work),
    unit: 's',
    atMost,
  });
  return [
    await row('check against 1,000 commits', () => check(straight), 2),
    await row('the same, half of them on branches', () => check(branching), 2),
    await row('append a record', () => appendRecord(straight, () => ({}))),
  ];
}
