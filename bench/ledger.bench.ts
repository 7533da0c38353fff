// 1,000 trials of two records each, with one commit a trial.
import { execFileSync } from 'node:child_process';
import { appendFileSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { appendRecord } from '../src/system/ledger.ts';
import { checkLedger } from '../src/system/ledger-check.ts';
import { sealLine } from '../src/system/ledger-lines.ts';
import { stateDir } from '../src/system/paths.ts';

const TRIALS = 1000;

async function seconds(work) {
  const start = performance.now();
  await work();
  return (performance.now() - start) / 1000;
}

export default async function measure() {
  const root = stateDir('ledger');
  const git = (args, input) => execFileSync('git', args, { cwd: root, input, stdio: 'pipe' });
  git(['init', '-b', 'main']);
  const commits = [];
  let content = '';
  let parents = [];
  for (let trial = 0; trial < TRIALS; trial++) {
    for (const size of [200, 800]) {
      const line = sealLine({ trial, evidence: 'x'.repeat(size) }, parents);
      parents = [line.id];
      content += `${line.text}\n`;
    }
    const head = `commit refs/heads/main\ncommitter b <b@example.invalid> ${trial} +0000\ndata 0`;
    const change = `M 644 inline harness/trials.jsonl\ndata ${content.length}\n${content}`;
    commits.push(Buffer.from(`${head}\n${change}\n`));
  }
  git(['-c', 'pack.compression=1', 'fast-import'], Buffer.concat(commits));
  mkdirSync(join(root, 'harness'));
  appendFileSync(join(root, 'harness/trials.jsonl'), content);

  const ledger = { root, name: 'trials', schema: z.unknown() };
  const check = await seconds(async () => {
    const findings = await checkLedger(ledger);
    if (findings.length > 0) throw new Error(findings[0].message);
  });
  const append = await seconds(() => appendRecord(ledger, () => ({})));
  return [
    { name: 'size of the ledger', value: content.length / 1e6, unit: 'MB' },
    { name: 'check against 1,000 commits', value: check, unit: 's', atMost: 2 },
    { name: 'append a record', value: append, unit: 's' },
  ];
}
